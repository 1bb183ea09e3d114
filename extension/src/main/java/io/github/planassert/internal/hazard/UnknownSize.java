package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join.Decider;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Size;
import java.util.List;

/** A join that was planned with no size for a table. */
final class UnknownSize {
  private UnknownSize() {}

  static void find(Plan plan, Scan scan, List<Finding> findings) {
    Size data = scan.data();
    if (scan.size().isKnown() || (data != null && data.isAssumed())) {
      return;
    }
    // Only where a size could have changed the choice.
    boolean mattered =
        plan.settings().broadcastThreshold() >= 0
            && Shapes.joinsAbove(plan, scan).stream()
                .anyMatch(
                    place ->
                        !place.join().side(place.side()).size().isKnown()
                            && place.join().decidedBy() != Decider.HINT
                            && place.join().strategy() != JoinStrategy.OTHER);
    if (mattered) {
      findings.add(
          new Finding(
              Hazard.UNKNOWN_SIZE,
              scan.name(),
              scan,
              () ->
                  Explanation.of(
                      "the size of "
                          + scan.name()
                          + " is unknown, so Spark plans its joins as if it were infinitely large",
                      scan.fileBytes() != null
                              || (scan.data() != null
                                  && scan.operator().matches("FileSourceScan|HiveTableScan"))
                          ? "ANALYZE TABLE "
                              + scan.name()
                              + " COMPUTE STATISTICS, or @TableSize if production has statistics for it"
                          : "a hint on its join, since this source reports no size")));
    }
  }
}
