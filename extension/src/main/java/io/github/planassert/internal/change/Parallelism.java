package io.github.planassert.internal.change;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.change.Change.Nature;
import io.github.planassert.internal.change.Change.Topic;
import io.github.planassert.internal.text.Words;
import io.github.planassert.internal.work.Estimate;
import io.github.planassert.plan.Size;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares the numbers of tasks that the code asks for. Fewer take no more CPU time, but far
 * longer.
 */
final class Parallelism {
  /** Spark's default, which stands in where a query states no number. */
  private static final long USUAL_PARTITIONS = 200;

  private static final double LARGE_TASK = 1L << 30;
  private static final double OVERSIZED_TASK = 5L << 30;

  private final Prices prices;

  Parallelism(Prices prices) {
    this.prices = prices;
  }

  Optional<Change> ofNew(Step step) {
    return isOversized(prices.after(), step)
        ? Optional.of(change(null, step, "").as(Nature.DANGER))
        : Optional.empty();
  }

  Optional<Change> ofGone(Step step) {
    return isOversized(prices.before(), step)
        ? Optional.of(
            Change.of(
                    Topic.PARTITIONS,
                    "no longer runs in " + Words.count(countOf(step), "task"),
                    step,
                    null)
                .as(Nature.FIX))
        : Optional.empty();
  }

  Optional<Change> between(Step before, Step after) {
    if (before.get(Fact.PARTITIONS).equals(after.get(Fact.PARTITIONS))) {
      return Optional.empty();
    }
    Change change =
        change(
            before,
            after,
            " instead of "
                + before.one(Fact.PARTITIONS).map(String::valueOf).orElse("the default"));
    if (2 * countOf(after) > countOf(before) || bytesOfTask(prices.after(), after) <= LARGE_TASK) {
      return Optional.of(
          isOversized(prices.before(), before) && !isOversized(prices.after(), after)
              ? change.as(Nature.FIX)
              : change);
    }
    return Optional.of(change.as(isOversized(prices.after(), after) ? Nature.DANGER : Nature.LOSS));
  }

  private Change change(@Nullable Step before, Step after, String instead) {
    String count =
        after
            .one(Fact.PARTITIONS)
            .map(own -> Words.count(own, "partition"))
            .orElse("the default partitions");
    return Change.of(
            Topic.PARTITIONS,
            "the " + OperatorChanges.describe(after) + " has " + count + instead,
            before,
            after)
        .about(Size.format(bytesOfTask(prices.after(), after)));
  }

  private static boolean isOversized(Estimate estimate, Step step) {
    return !step.get(Fact.PARTITIONS).isEmpty() && bytesOfTask(estimate, step) > OVERSIZED_TASK;
  }

  private static double bytesOfTask(Estimate estimate, Step step) {
    return estimate.rowsOf(step).bytes() / (double) countOf(step);
  }

  private static long countOf(Step step) {
    return Math.max(1, step.one(Fact.PARTITIONS).orElse(USUAL_PARTITIONS));
  }
}
