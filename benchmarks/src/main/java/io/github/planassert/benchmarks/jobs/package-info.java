/** The code under test. It has a jar of its own, since the guard leaves out the tests' jar. */
@NullMarked
package io.github.planassert.benchmarks.jobs;

import org.jspecify.annotations.NullMarked;
