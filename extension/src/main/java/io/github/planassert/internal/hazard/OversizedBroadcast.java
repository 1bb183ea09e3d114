package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.BroadcastSize;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Join.Decider;
import io.github.planassert.plan.JoinSide;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Size;
import java.util.List;

/** A broadcast that is forced past the threshold, or past the size at which it fails. */
final class OversizedBroadcast {
  private OversizedBroadcast() {}

  static void find(Plan plan, Join join, List<Finding> findings) {
    JoinSide side = join.broadcastSide().orElse(null);
    if (side == null
        || side.size().isAssumed()
        || Volumes.scansBehind(side.node()).stream()
            .map(Scan::data)
            .anyMatch(data -> data != null && data.isAssumed())) {
      return;
    }
    boolean forced =
        (join.decidedBy() == Decider.NOT_IN || join.decidedBy() == Decider.LAST_RESORT)
            && !side.size().least().isAtMost(plan.settings().broadcastThreshold());
    boolean pastLimit = BroadcastSize.exceedsLimit(side);
    if ((forced || pastLimit) && Shapes.mostRows(side.node()) > 1) {
      findings.add(
          new Finding(
              Hazard.OVERSIZED_BROADCAST,
              side.name(),
              join,
              () ->
                  (pastLimit
                          ? Explanation.because(
                              side.name()
                                  + " is estimated at "
                                  + side.size()
                                  + ", and a broadcast fails at "
                                  + Size.format(side.broadcastLimit())
                                  + (side.broadcastLimit() < plan.settings().broadcastLimit()
                                      ? " of these rows, by Spark's limit on their number"
                                      : ", the lower of Spark's own limit and spark.driver.maxResultSize"))
                          : Explanation.NONE)
                      .and(new JoinDiagnosis(plan, join).whyBroadcast())));
    }
  }
}
