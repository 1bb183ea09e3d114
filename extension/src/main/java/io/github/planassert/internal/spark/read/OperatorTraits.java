package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Operator;
import java.util.ArrayList;
import java.util.List;

/** Finds what an operator does that costs, beyond what its kind says. */
final class OperatorTraits {
  private OperatorTraits() {}

  static List<Operator.Trait> of(SparkObject node) {
    List<Operator.Trait> traits = new ArrayList<>();
    if (node.is("GenerateExec") && !node.get("generator").is("JsonTuple")) {
      traits.add(Operator.Trait.EXPLODE);
    }
    if (node.is("ExpandExec")) {
      traits.add(Operator.Trait.EXPAND);
    }
    if (node.is("WindowGroupLimitExec")) {
      traits.add(Operator.Trait.GROUP_LIMIT);
    }
    if (node.isAny(
        "MapElementsExec",
        "MapPartitionsExec",
        "AppendColumnsExec",
        "AppendColumnsWithObjectExec",
        "MapGroupsExec",
        "CoGroupExec")) {
      traits.add(Operator.Trait.LAMBDA);
    }
    if (node.isAny("MapGroupsExec", "CoGroupExec")) {
      traits.add(Operator.Trait.KEEPS_ROWS);
    }
    // The two halves of an aggregation hold the same functions.
    boolean partial =
        node.is("BaseAggregateExec") && node.find("requiredChildDistributionExpressions").isEmpty();
    if (!partial && !node.is("LeafExecNode")) {
      node.list("expressions").forEach(expression -> collect(expression, traits));
    }
    return traits;
  }

  /**
   * The number of distinct aggregates that rows are copied for, or -1 if the node has another
   * purpose.
   */
  static long distinctAggregates(SparkObject node) {
    int group =
        node.is("ExpandExec")
            ? node.list("output").stream()
                .map(column -> column.string("name"))
                .toList()
                .indexOf("gid")
            : -1;
    return group < 0
        ? -1
        : node.list("projections").stream()
            .filter(copy -> !copy.elements().get(group).toString().equals("0"))
            .count();
  }

  private static void collect(SparkObject expression, List<Operator.Trait> traits) {
    if (expression.is("Attribute")) {
      return;
    }
    if (expression.is("UserDefinedExpression") || expression.type().matches("Hive.*UD.*F")) {
      traits.add(Operator.Trait.UDF);
    } else if (PendingFilter.isLambda(expression)) {
      traits.add(Operator.Trait.LAMBDA);
    } else if (expression.isAny("CollectList", "ListAgg")) {
      traits.add(Operator.Trait.KEEPS_ROWS);
    } else if (expression.isAny("CollectSet", "PercentileBase", "Mode")) {
      traits.add(Operator.Trait.KEEPS_VALUES);
    } else if (expression.isAny("BloomFilterAggregate", "BloomFilterMightContain")) {
      traits.add(Operator.Trait.RUNTIME_FILTER);
    }
    Trees.children(expression).forEach(child -> collect(child, traits));
  }
}
