package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator.Kind;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings.Feature;
import io.github.planassert.plan.Shared;
import java.util.List;
import java.util.Optional;

/** Why adaptive execution split no skewed partition. */
public final class SkewDiagnosis {
  private SkewDiagnosis() {}

  public static Explanation whyNoSkewHandling(Plan plan, Join join) {
    if (plan.phase() == Plan.Phase.INITIAL) {
      return Explanation.of(
          "skew is found while the query runs, so only a final plan shows its handling",
          "assertThatFinalPlan");
    }
    for (Feature needed : List.of(Feature.ADAPTIVE, Feature.SKEW_JOIN)) {
      if (!plan.settings().has(needed)) {
        return Switches.off(needed);
      }
    }
    if (Shapes.shufflesInto(join).stream().filter(shuffle -> !shuffle.requested()).count() < 2
        || join.strategy().broadcasts()) {
      return Explanation.because(
              "Spark splits skewed partitions only in a sort-merge or shuffled hash join that shuffles both its sides itself")
          .and(new JoinDiagnosis(plan, join).whyChosen().withoutTries());
    }
    if (join.type() == JoinType.FULL_OUTER) {
      return Explanation.of(
          "Spark can split neither side of a FULL OUTER join", "salting the skewed key");
    }
    Optional<Node> dependent =
        Shapes.above(plan, join)
            .takeWhile(node -> !(node instanceof Shared))
            .filter(
                node ->
                    Shapes.is(node, Kind.AGGREGATE)
                        || Shapes.is(node, Kind.WINDOW)
                        || (node instanceof Join other && !other.strategy().broadcasts()))
            .findFirst();
    if (dependent.isPresent() && !plan.settings().has(Feature.FORCE_SKEW_JOIN)) {
      return Explanation.of(
          "the "
              + dependent.get().operator()
              + " above relies on the join's partitioning, and Spark splits no skewed partition if that would add a shuffle",
          Feature.FORCE_SKEW_JOIN.key() + "=true");
    }
    return Explanation.of(
        "Spark splits a partition only if it is over both spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes and a multiple of the median, and it split none",
        "a lower value for that threshold and for spark.sql.adaptive.advisoryPartitionSizeInBytes, with a skewed fixture of several files");
  }
}
