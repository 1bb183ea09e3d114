package io.github.planassert.internal.baseline;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One difference between a baseline and a plan.
 *
 * @param step where it shows in the plan, or null for something that is gone
 * @param detail the column or hazard concerned; otherwise empty
 */
public record Change(
    Verdict verdict, Topic topic, String text, @Nullable Step step, String detail) {
  /** What a change means for the cost, worst first. */
  public enum Verdict {
    REGRESSION,
    NEUTRAL,
    IMPROVEMENT;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What changed, which decides how it is explained. */
  public enum Topic {
    JOIN,
    SHUFFLE,
    PUSHDOWN,
    PRUNING,
    DYNAMIC_PRUNING,
    BUCKETS,
    COLUMNS,
    REUSE,
    CACHE,
    HAZARD,
    OTHER
  }
}
