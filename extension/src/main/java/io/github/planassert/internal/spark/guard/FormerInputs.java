package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.StandIn;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.sizes.Declarer;
import io.github.planassert.internal.spark.sizes.FileRelations;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.Ranges;
import io.github.planassert.internal.spark.sizes.Resizer;
import io.github.planassert.internal.spark.sizes.SizedResult;
import io.github.planassert.internal.spark.sizes.SizedRows;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Treats inputs as baseline format 2 has them, to compare a test with a file of that format. */
final class FormerInputs {
  private final CodeUnderTest code;
  private final Inputs inputs;

  FormerInputs(CodeUnderTest code, Inputs inputs) {
    this.code = code;
    this.inputs = inputs;
  }

  /** That format has a part only if the code gave it a join, shuffle, aggregate, window or scan. */
  static boolean records(SparkObject part, CodeUnderTest code) {
    return Trees.flatten(part).stream()
        .filter(code::made)
        .anyMatch(
            node ->
                node.isAny(
                        "BinaryNode",
                        "Aggregate",
                        "Distinct",
                        "Deduplicate",
                        "Window",
                        "Sort",
                        "RepartitionOperation",
                        "RebalancePartitions",
                        "MapGroups",
                        "FlatMapGroupsWithState",
                        "LateralJoin")
                    || (node.is("LeafNode") && !node.isAny("LocalRelation", "OneRowRelation"))
                    || (node.is("SubqueryAlias") && node.get("child").isAny("View", "LeafNode")));
  }

  SparkObject replace(SparkSession session, SparkObject node, Inputs.Products products) {
    if (node.is("SizedResult") || Mark.on(node).isPresent()) {
      return node;
    }
    if (node.is("LeafNode") && node.flag("isStreaming")) {
      return FileRelations.isOne(node)
          ? Streams.asFiles(session, node)
          : SizedRows.standIn(session, node, "stream");
    }
    if (node.isAny("LogicalRDD", "ExternalRDD") && !isTestsOwn(node)) {
      Optional<SparkObject> producer =
          node.is("LogicalRDD") ? products.plannedFor(node) : Optional.empty();
      return SizedResult.over(
          node,
          "",
          producer
              .map(planned -> Ranges.estimateOf(planned.get("optimizedPlan")))
              .orElse(Declarer.ASSUMED),
          false);
    }
    if (!node.isAny("SubqueryAlias", "View", "ResolvedHint", "OneRowRelation") && isFixture(node)) {
      return SizedRows.standIn(
          session, node, Places.of(node).map(made -> String.valueOf(made.order())).orElse(""));
    }
    if (Storage.isRelation(node) && !Sources.isKnown(node)) {
      boolean prunes = !node.is("LogicalRelation") || Tables.sourceOf(node).is("PrunedScan");
      return inputs.ofUnknownSource(
          session,
          node,
          prunes
              ? StandIn.Takes.COLUMNS
              : Sources.takenBy(node) == StandIn.Takes.COLUMNS
                  ? StandIn.Takes.NOTHING
                  : StandIn.Takes.COLUMNS_AND_FILTERS);
    }
    // A file that records the test's own operators on a table is wrong, and must not pass.
    if (isTestsOwn(node)
        && node.isAny("RepartitionOperation", "GlobalLimit", "LocalLimit", "Sort", "Deduplicate")) {
      return replace(session, node.get("child"), products);
    }
    SparkObject replaced =
        node.get("mapChildren", Scala.function(child -> replace(session, child, products)));
    return node.list("subqueries").isEmpty()
        ? replaced
        : replaced.get(
            "transformExpressions",
            Scala.rewrite(
                part ->
                    part.is("SubqueryExpression")
                        ? part.get("withNewPlan", replace(session, part.get("plan"), products))
                        : part));
  }

  private boolean isFixture(SparkObject node) {
    if (node.is("LeafNode")) {
      return Resizer.isInMemory(node)
          && (node.isAny("LogicalRDD", "ExternalRDD")
              ? isTestsOwn(node)
              : !code.made(node)
                  || (node.is("LocalRelation") && node.get("origin").find("sqlText").isEmpty()));
    }
    return isTestsOwn(node)
        && !node.isAny("Command", "ResolvedHint", "View")
        && Trees.children(node).stream().allMatch(this::isFixture);
  }

  private boolean isTestsOwn(SparkObject node) {
    return Places.of(node)
        .map(made -> !made.call().frames().isEmpty() && !code.isIn(made.call()))
        .orElse(node.is("LeafNode"));
  }
}
