/**
 * Estimates the CPU time of a job's tasks from its baseline and today's sizes. Start at {@link
 * io.github.planassert.internal.work.Estimate}.
 */
@NullMarked
package io.github.planassert.internal.work;

import org.jspecify.annotations.NullMarked;
