/**
 * Checks on Spark's physical plans: {@link io.github.planassert.SparkLocal} provides the session,
 * and {@link io.github.planassert.PlanAssertions} the assertions.
 */
@NullMarked
package io.github.planassert;

import org.jspecify.annotations.NullMarked;
