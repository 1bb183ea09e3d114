/**
 * Tells the code under test from its test, and plans each of its queries aside at production size.
 */
@NullMarked
package io.github.planassert.internal.spark.guard;

import org.jspecify.annotations.NullMarked;
