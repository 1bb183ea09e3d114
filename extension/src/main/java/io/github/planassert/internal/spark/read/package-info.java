/** Copies Spark's physical plans into the model. */
@NullMarked
package io.github.planassert.internal.spark.read;

import org.jspecify.annotations.NullMarked;
