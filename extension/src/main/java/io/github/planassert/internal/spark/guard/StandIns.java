package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Tables;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.sizes.Declarer;
import io.github.planassert.internal.spark.sizes.Extent;
import io.github.planassert.internal.spark.sizes.FileRelations;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.Nullability;
import io.github.planassert.internal.spark.sizes.Ranges;
import io.github.planassert.internal.spark.sizes.Resizer;
import io.github.planassert.internal.spark.sizes.SizedResult;
import io.github.planassert.internal.spark.sizes.SizedRows;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Turns a query that ran into one that is planned the same on any fixture, and never run. */
final class StandIns {
  private final CodeUnderTest code;

  /** The estimates of the queries whose rows a later one may read as an RDD, by their columns. */
  private final Map<String, Extent> products = new HashMap<>();

  StandIns(CodeUnderTest code) {
    this.code = code;
  }

  void produced(SparkObject execution) {
    SparkObject plan = execution.get("optimizedPlan");
    products.put(
        columnsOf(plan),
        new Ranges(rdd -> Optional.empty())
            .of(plan)
            .orElseGet(() -> Extent.exactly(Ranges.bytesOf(plan))));
  }

  SparkObject in(SparkSession session, SparkObject query) {
    SparkObject batch =
        query.flag("isStreaming") ? Trees.rewrite(query, node -> asBatch(session, node)) : query;
    return Nullability.ofFiles(replace(session, batch));
  }

  private SparkObject replace(SparkSession session, SparkObject node) {
    if (node.is("SizedResult") || Mark.on(node).isPresent()) {
      return node;
    }
    if (node.isAny("LogicalRDD", "ExternalRDD") && !isTestsOwn(node)) {
      return SizedResult.over(
          node, "", products.getOrDefault(columnsOf(node), Declarer.ASSUMED), false);
    }
    if (!node.isAny("SubqueryAlias", "View", "ResolvedHint", "OneRowRelation") && isFixture(node)) {
      // The line that made it tells one fixture from another that is equal to it.
      return SizedRows.standIn(
          session,
          node,
          Places.of(node).map(made -> String.valueOf(System.identityHashCode(made))).orElse(""));
    }
    SparkObject replaced =
        node.get("mapChildren", Scala.function(child -> replace(session, child)));
    return node.list("subqueries").isEmpty()
        ? replaced
        : replaced.get(
            "transformExpressions",
            Scala.rewrite(
                part ->
                    part.is("SubqueryExpression")
                        ? part.get("withNewPlan", replace(session, part.get("plan")))
                        : part));
  }

  /**
   * Rows in memory, with whatever the test has done to them. Those that the code spells out are the
   * same in production.
   */
  private boolean isFixture(SparkObject node) {
    if (node.is("LeafNode")) {
      return Resizer.isInMemory(node)
          && (node.isAny("LogicalRDD", "ExternalRDD")
              ? isTestsOwn(node)
              : !code.made(node) || holdsCallersRows(node));
    }
    return isTestsOwn(node)
        && !node.isAny("Command", "ResolvedHint", "View")
        && Trees.children(node).stream().allMatch(this::isFixture);
  }

  /** What the code makes from a list may be as large as the list that it is given. */
  private static boolean holdsCallersRows(SparkObject leaf) {
    return leaf.is("LocalRelation") && leaf.get("origin").find("sqlText").isEmpty();
  }

  private boolean isTestsOwn(SparkObject node) {
    return Places.of(node)
        .map(made -> !made.call().frames().isEmpty() && !code.isIn(made.call()))
        .orElseGet(() -> !products.containsKey(columnsOf(node)) && node.is("LeafNode"));
  }

  /** Only a stream's own planner can plan its state, and that one writes to the checkpoint. */
  private static SparkObject asBatch(SparkSession session, SparkObject node) {
    if (node.isAny("EventTimeWatermark", "UpdateEventTimeWatermarkColumn")
        || node.type().startsWith("WriteTo")) {
      return Trees.children(node).get(0);
    }
    if (node.is("DeduplicateWithinWatermark")) {
      return SparkObject.create(
          "catalyst.plans.logical.Deduplicate", node.list("keys"), node.get("child"));
    }
    if (!node.is("LeafNode") || !node.flag("isStreaming")) {
      return node;
    }
    return FileRelations.isOne(node)
        ? FileRelations.withOption(session, node, Tables.OF_STREAM, "true")
            .copy(Map.of("isStreaming", false))
        : SizedRows.standIn(session, node, "stream");
  }

  private static String columnsOf(SparkObject plan) {
    return plan.get("schema").string("catalogString");
  }
}
