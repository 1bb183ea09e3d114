/** Measures what changes to jobs cost in Spark, and holds the estimate of work against that. */
@NullMarked
package io.github.planassert.benchmarks.work;

import org.jspecify.annotations.NullMarked;
