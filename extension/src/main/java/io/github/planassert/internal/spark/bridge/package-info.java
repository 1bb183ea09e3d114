/** Reaches Spark's classes and members by name, in ways that work on every Spark and Scala. */
@NullMarked
package io.github.planassert.internal.spark.bridge;

import org.jspecify.annotations.NullMarked;
