package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.Scala;
import io.github.planassert.internal.spark.SparkObject;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Keeps a trace of {@code df.hint("brodcast")}, which the analyzer would drop: an empty hint, which
 * changes no plan, takes its place and carries its name.
 */
public final class UnknownHints extends Rule<LogicalPlan> {
  private static final SparkObject TAG =
      SparkObject.create("catalyst.trees.TreeNodeTag", "planassert.unknownHint");

  static Optional<String> nameOn(SparkObject resolvedHint) {
    return resolvedHint.find("getTagValue", TAG).map(SparkObject::toString);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return SparkObject.of(plan)
        .get(
            "resolveOperatorsUp",
            Scala.rewrite(
                node -> {
                  // A hint in SQL text is found there.
                  if (!node.is("UnresolvedHint")
                      || node.get("origin").find("sqlText").isPresent()) {
                    return node;
                  }
                  SparkObject trace =
                      SparkObject.create("catalyst.plans.logical.ResolvedHint", node.get("child"));
                  trace.run("setTagValue", TAG, node.string("name"));
                  return trace;
                }))
        .as(LogicalPlan.class);
  }
}
