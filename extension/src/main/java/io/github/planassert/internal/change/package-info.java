/**
 * Finds how a job differs from its baseline, and judges each difference by the work that it makes.
 */
@NullMarked
package io.github.planassert.internal.change;

import org.jspecify.annotations.NullMarked;
