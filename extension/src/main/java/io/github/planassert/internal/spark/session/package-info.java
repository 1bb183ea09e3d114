/** One SparkContext for the JVM, and on it an isolated session for each class and test. */
@NullMarked
package io.github.planassert.internal.spark.session;

import org.jspecify.annotations.NullMarked;
