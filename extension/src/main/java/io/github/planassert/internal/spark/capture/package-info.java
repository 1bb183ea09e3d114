/** Records the queries that a block of code runs, and folds them into one plan per user action. */
@NullMarked
package io.github.planassert.internal.spark.capture;

import org.jspecify.annotations.NullMarked;
