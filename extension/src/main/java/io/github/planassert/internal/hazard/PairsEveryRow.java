package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Join.Decider;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Plan;
import java.util.List;

/** A cartesian product or nested loop over more than single rows. */
final class PairsEveryRow {
  private PairsEveryRow() {}

  static void find(Plan plan, Join join, List<Finding> findings) {
    boolean cartesian = join.strategy() == JoinStrategy.CARTESIAN_PRODUCT;
    if ((cartesian || join.strategy() == JoinStrategy.BROADCAST_NESTED_LOOP)
        && join.feeders().stream().allMatch(side -> Shapes.mostRows(side) > 1)) {
      JoinDiagnosis diagnosis = new JoinDiagnosis(plan, join);
      findings.add(
          new Finding(
              cartesian ? Hazard.CARTESIAN_PRODUCT : Hazard.NESTED_LOOP_JOIN,
              join.name(),
              join,
              () ->
                  Explanation.because(
                          "a "
                              + join.strategy().label()
                              + " pairs every row of "
                              + join.left().name()
                              + " with every row of "
                              + join.right().name())
                      .and(
                          join.hasEqualityKeys() || join.decidedBy() == Decider.NOT_IN
                              ? diagnosis.whyChosen()
                              : diagnosis.noEqualityKey())));
    }
  }
}
