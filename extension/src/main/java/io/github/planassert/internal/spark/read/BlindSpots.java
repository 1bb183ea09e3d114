package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Writes;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Operator;
import java.util.Optional;

/** Recognizes the places where a plan does not show the work that Spark does. */
final class BlindSpots {
  static final BlindSpot EMPTIED =
      new BlindSpot(
          "adaptive execution found part of the query empty and removed it, with its joins and shuffles",
          "fixtures whose rows match, or assertThatPlan for the plan before running");

  private BlindSpots() {}

  /** What a leaf of the physical plan hides. */
  static Optional<BlindSpot> behind(SparkObject leaf) {
    if (leaf.is("UnionLoopExec")) {
      return Optional.of(
          new BlindSpot(
              "a recursive CTE is planned step by step as it runs, so its joins and shuffles are not in this plan",
              "checking the anchor and the recursive step as queries of their own"));
    }
    if (leaf.isAny("ExecutedCommandExec", "LeafV2CommandExec")
        && Writes.targetOf(Writes.commandOf(leaf)).isPresent()) {
      return Optional.of(
          new BlindSpot(
              "the command "
                  + Writes.commandOf(leaf).type()
                  + " plans its queries only when it runs",
              "assertThatPlans(spark, () -> ...) around the statement"));
    }
    if (leaf.is("ExecutedCommandExec")
        && !leaf.get("cmd")
            .value()
            .getClass()
            .getName()
            .startsWith("org.apache.spark.sql.execution.command.")) {
      return Optional.of(
          new BlindSpot(
              "the command " + leaf.get("cmd").type() + " may run queries of its own",
              "assertThatPlans(spark, () -> ...) around the statement"));
    }
    if (leaf.has("useSingleTaskExecution")
        && leaf.flag("markedForSingleTaskExecution")
        && leaf.find("logicalLink")
            .flatMap(link -> Mark.on(Trees.leaves(link).get(0)))
            .isPresent()) {
      return Optional.of(
          new BlindSpot(
              "Spark runs this query in one task without shuffles if its table has few files, and the fixture's files are not production's",
              "@SparkLocal(conf = \"spark.sql.optimizer.singleTaskExecution.enabled=false\"), which gives the plan for many files"));
    }
    if (leaf.isAny("RDDScanExec", "ExternalRDDScanExec")) {
      return RddHistory.of(leaf.get("rdd"));
    }
    return KnownOperators.hiddenBy(leaf);
  }

  static BlindSpot untraced(Operator leaf) {
    return new BlindSpot(
        "the operator " + leaf.operator() + " cannot be traced to a table of the query",
        "a check on the operators that the plan shows");
  }
}
