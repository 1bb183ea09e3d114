package io.github.planassert.internal.spark.bridge;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Keeps a trace of {@code df.hint("brodcast")}, which the analyzer would drop. The name goes into a
 * tag on the plan below it, since any node in its place would keep joins from being reordered.
 */
public final class UnknownHints extends Rule<LogicalPlan> {
  private static final SparkObject TAG =
      SparkObject.create("catalyst.trees.TreeNodeTag", "planassert.unknownHints");

  private final BooleanSupplier wanted;

  public UnknownHints(BooleanSupplier wanted) {
    this.wanted = wanted;
  }

  public static List<String> namesOn(SparkObject node) {
    return node.list("getTagValue", TAG).stream().map(SparkObject::toString).toList();
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return !wanted.getAsBoolean()
        ? plan
        : SparkObject.of(plan)
            .get("resolveOperatorsUp", Scala.rewrite(UnknownHints::trace))
            .as(LogicalPlan.class);
  }

  private static SparkObject trace(SparkObject node) {
    // A hint in SQL text is found there.
    if (!node.is("UnresolvedHint") || node.get("origin").find("sqlText").isPresent()) {
      return node;
    }
    // The original is also the plan of the Dataset without the hint.
    SparkObject copy = node.get("child").get("clone");
    copy.run(
        "setTagValue",
        TAG,
        Stream.concat(namesOn(node.get("child")).stream(), Stream.of(node.string("name")))
            .toList());
    return copy;
  }
}
