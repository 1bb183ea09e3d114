package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Operator.Kind;
import java.util.List;

/** Unbounded rows that pass through one task. */
final class SingleTask {
  private SingleTask() {}

  static void find(Operator operator, List<Finding> findings) {
    boolean window =
        operator.kind() == Kind.WINDOW
            && operator.keys().stream().allMatch(key -> key.columns().isEmpty());
    boolean coalesce = operator.kind() == Kind.COALESCE && operator.count() == 1;
    if ((window || coalesce)
        && Double.isInfinite(Shapes.mostRows(operator))
        && !(window && keepsTopRows(operator))) {
      String tables = String.join(", ", operator.tables());
      findings.add(
          new Finding(
              Hazard.SINGLE_TASK,
              (window ? "window over " : "coalesce(1) of ") + tables,
              operator,
              () ->
                  window
                      ? Explanation.of(
                          "a window with no partition key moves all rows of "
                              + tables
                              + " to one task",
                          "a PARTITION BY, or a limit or aggregate before the window")
                      : Explanation.of(
                          "coalesce(1) adds no shuffle, so all the work on "
                              + tables
                              + " since the last one runs in one task",
                          "removing the coalesce(1), or more partitions")));
    }
  }

  /** For {@code rank() <= n}, Spark sends only each partition's first rows to the single task. */
  private static boolean keepsTopRows(Operator window) {
    return window.children().get(0).operator().equals("WindowGroupLimit");
  }
}
