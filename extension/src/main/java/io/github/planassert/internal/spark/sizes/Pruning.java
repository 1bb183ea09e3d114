package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.StandIn;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Applies a filter to the declared size of the table below it. */
final class Pruning {
  private Pruning() {}

  /** Rewrites a filter directly over a declared table; returns any other node as it is. */
  static SparkObject apply(SparkObject filter) {
    if (!filter.is("Filter") || !Storage.isRelation(filter.get("child"))) {
      return filter;
    }
    SparkObject leaf = filter.get("child");
    Mark mark = Mark.on(leaf).orElse(null);
    if (mark == null || mark.is(Mark.Trait.FILTERED)) {
      return filter;
    }
    FilteredRead read = new FilteredRead(leaf, mark, staticTerms(filter, leaf));
    Mark measured = read.mark().orElse(null);
    if (measured == null) {
      return filter;
    }
    if (!read.isPrunedInCatalog() || StandIn.isOne(leaf)) {
      return filter.copy(Map.of("child", measured.attachTo(leaf)));
    }
    if (Storage.of(leaf) == Storage.HIVE) {
      List<SparkObject> partitions =
          Sessions.state(SparkSession.active())
              .get("catalog")
              .list(
                  "listPartitionsByFilter", leaf.get("tableMeta").get("identifier"), read.terms());
      return filter.copy(
          Map.of(
              "child",
              measured.reattachTo(
                  leaf.copy(Map.of("prunedPartitions", Scala.option(partitions))))));
    }
    // Spark's rule resets the size to the fixture's, but leaves a table alone once it has pruned
    // it.
    return Trees.rewrite(
        SparkObject.module("execution.datasources.PruneFileSourcePartitions").get("apply", filter),
        node ->
            node.is("LogicalRelation") && Trees.outputIds(node).equals(Trees.outputIds(leaf))
                ? measured.reattachTo(node)
                : node);
  }

  /**
   * The partition columns, and those that they are generated from, where a filter on them shrinks
   * the estimate.
   */
  static List<SparkObject> narrowingColumns(SparkObject leaf) {
    if (!Storage.isRelation(leaf) || !Storage.of(leaf).shrinksByFilters()) {
      return List.of();
    }
    List<String> partitions = Storage.partitionColumnsOf(leaf);
    Optional<Format> format =
        Format.of(Tables.sourceOf(leaf)).filter(unused -> !partitions.isEmpty());
    return leaf.list("output").stream()
        .filter(
            column ->
                partitions.contains(column.string("name"))
                    || format
                        .filter(
                            own ->
                                !own.derivedConditions(
                                        leaf,
                                        List.of(
                                            SparkObject.create(
                                                "catalyst.expressions.IsNull", column)))
                                    .isEmpty())
                        .isPresent())
        .toList();
  }

  /**
   * Without the not-null checks that Spark infers for join keys, which keep all but the null
   * partition.
   */
  static List<SparkObject> written(List<SparkObject> terms) {
    return terms.stream().filter(term -> !term.is("IsNotNull")).toList();
  }

  private static List<SparkObject> staticTerms(SparkObject filter, SparkObject leaf) {
    return SparkObject.module("execution.datasources.DataSourceStrategy")
        .list(
            "normalizeExprs",
            Trees.conjuncts(filter.get("condition")).stream()
                .filter(
                    term ->
                        term.flag("deterministic")
                            && Trees.flatten(term).stream()
                                .noneMatch(part -> part.is("PlanExpression")))
                .toList(),
            leaf.list("output"));
  }
}
