/** Finds the line of the user's code or SQL behind a plan node or an action. */
@NullMarked
package io.github.planassert.internal.spark.places;

import org.jspecify.annotations.NullMarked;
