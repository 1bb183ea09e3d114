/** Makes Spark's own planner see declared sizes in place of those of the fixtures. */
@NullMarked
package io.github.planassert.internal.spark.sizes;

import org.jspecify.annotations.NullMarked;
