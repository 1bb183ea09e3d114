/** Records what a job runs, as one plan for each action, for a capture and for the guard alike. */
@NullMarked
package io.github.planassert.internal.spark.record;

import org.jspecify.annotations.NullMarked;
