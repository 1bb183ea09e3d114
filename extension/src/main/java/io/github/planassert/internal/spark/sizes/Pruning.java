package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.StandIn;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.plan.Size;
import java.util.List;
import java.util.Map;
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
    Storage storage = Storage.of(leaf);
    List<String> partitionNames = Storage.partitionColumnsOf(leaf);
    List<SparkObject> columns =
        leaf.list("output").stream()
            .filter(column -> partitionNames.contains(column.string("name")))
            .toList();
    List<SparkObject> conditions = staticTerms(filter, leaf);
    List<SparkObject> terms = within(columns, conditions);
    Extent share =
        mark.is(Mark.Trait.OF_RESULT)
            ? Extent.ALL
            : new PartitionShare(mark.declared())
                .ofFilter(terms, columns)
                .times(skipped(storage, conditions, columns, mark));
    boolean prunedInCatalog =
        !terms.isEmpty() && (storage == Storage.CATALOG_PARTITIONS || storage == Storage.HIVE);
    if (!prunedInCatalog && share.equals(Extent.ALL)) {
      return filter;
    }

    Extent data = mark.data().times(share);
    Mark kept =
        new Mark(
                mark.declared(),
                data,
                storage.shrinksByFilters() ? mark.planned().times(share) : mark.planned(),
                storage.shrinksByFilters() ? share.usual() : 1,
                mark.traits())
            .with(Mark.Trait.FILTERED);
    if (!prunedInCatalog) {
      return filter.copy(Map.of("child", kept.attachTo(leaf)));
    }
    // Pruning measures the partitions that it keeps, so the table need not have been analyzed.
    Mark measured = PlannerKnowledge.uncounted(kept.planning(data));
    if (StandIn.isOne(leaf)) {
      return filter.copy(Map.of("child", measured.attachTo(leaf)));
    }
    if (storage == Storage.HIVE) {
      List<SparkObject> partitions =
          Sessions.state(SparkSession.active())
              .get("catalog")
              .list("listPartitionsByFilter", leaf.get("tableMeta").get("identifier"), terms);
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

  /** The partition columns of a relation on which a filter can shrink the planner's estimate. */
  static List<SparkObject> narrowingColumns(SparkObject leaf) {
    if (!Storage.isRelation(leaf) || !Storage.of(leaf).shrinksByFilters()) {
      return List.of();
    }
    List<String> partitions = Storage.partitionColumnsOf(leaf);

    return leaf.list("output").stream()
        .filter(column -> partitions.contains(column.string("name")))
        .toList();
  }

  /**
   * Without the not-null checks that Spark infers for join keys, which keep all but the null
   * partition.
   */
  static List<SparkObject> written(List<SparkObject> terms) {
    return terms.stream().filter(term -> !term.is("IsNotNull")).toList();
  }

  /**
   * A table format leaves out the files whose minima and maxima rule a filter out, before it
   * estimates.
   */
  private static Extent skipped(
      Storage storage,
      List<SparkObject> conditions,
      List<SparkObject> partitionColumns,
      Mark mark) {
    boolean skips =
        storage == Storage.TABLE_FORMAT
            && !mark.is(Mark.Trait.OF_ROWS)
            && written(conditions).stream()
                .anyMatch(
                    term ->
                        !Trees.ids(partitionColumns).containsAll(Trees.ids(term.list("references")))
                            && SparkObject.module("execution.datasources.DataSourceStrategy")
                                .find("translateFilter", term, true)
                                .isPresent());
    String table = mark.declared().table();
    return skips
        ? Extent.upTo(
            PartitionShare.LEAST,
            1,
            new Size.Doubt(
                "the format of "
                    + table
                    + " skips files by a filter on their data, and nothing says how many",
                PartitionShare.assumeRemedy(table)))
        : Extent.ALL;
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

  /** The parts of the conditions that need only these columns, as Spark extracts them. */
  private static List<SparkObject> within(List<SparkObject> columns, List<SparkObject> conditions) {
    if (columns.isEmpty()) {
      return List.of();
    }
    SparkObject wanted =
        SparkObject.module("catalyst.expressions.AttributeSet").get("apply", columns);
    SparkObject predicates = SparkObject.module("execution.datasources.DataSourceUtils");
    return conditions.stream()
        .flatMap(term -> predicates.find("extractPredicatesWithinOutputSet", term, wanted).stream())
        .toList();
  }
}
