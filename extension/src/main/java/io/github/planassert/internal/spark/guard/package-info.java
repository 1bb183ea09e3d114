/**
 * Watches the queries of sessions that a suite makes itself, and plans each aside at production
 * size.
 */
@NullMarked
package io.github.planassert.internal.spark.guard;

import org.jspecify.annotations.NullMarked;
