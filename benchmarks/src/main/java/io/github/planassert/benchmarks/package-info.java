/** Benchmarks, which {@code benchmarks/run} starts. */
@NullMarked
package io.github.planassert.benchmarks;

import org.jspecify.annotations.NullMarked;
