package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.internal.spark.bridge.Trees;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Scales a declared size by the share of the fixture that a partition filter keeps. Only for tables
 * whose estimate Spark itself shrinks that way: files read by path keep their whole size.
 */
final class PartitionShare {
  private PartitionShare() {}

  /** Rewrites a filter directly over a declared table; returns any other node as it is. */
  static SparkObject apply(SparkObject node) {
    if (!node.is("Filter") || !node.get("child").is("LeafNode")) {
      return node;
    }
    SparkObject leaf = node.get("child");
    Mark mark = Mark.on(leaf).orElse(null);
    if (mark == null || mark.share() != null) {
      return node;
    }
    if (leaf.is("DataSourceV2Relation")) {
      return ofV2(node, leaf, mark);
    }
    return leaf.is("HiveTableRelation") ? ofHive(node, leaf, mark) : ofFiles(node, leaf, mark);
  }

  private static SparkObject ofFiles(SparkObject filter, SparkObject leaf, Mark mark) {
    SparkObject index = leaf.get("relation").probe("location").orElse(null);
    if (index == null || !index.isAny("CatalogFileIndex", "TahoeFileIndex")) {
      return filter;
    }
    List<SparkObject> terms =
        termsOn(filter, List.of(index.get("partitionSchema").as(StructType.class).fieldNames()));
    if (terms.isEmpty()) {
      return filter;
    }
    Mark scaled = mark.keeping(share(terms, kept -> FileSizes.bytes(index, kept)));
    // Spark's rule resets the size to the fixture's, but leaves a table alone once it has pruned
    // it.
    SparkObject pruned =
        SparkObject.module("execution.datasources.PruneFileSourcePartitions").get("apply", filter);
    return Trees.rewrite(
        pruned,
        node ->
            node.is("LogicalRelation") && Trees.outputIds(node).equals(Trees.outputIds(leaf))
                ? withBytes(node, scaled)
                : node);
  }

  private static SparkObject ofHive(SparkObject filter, SparkObject leaf, Mark mark) {
    SparkObject entry = leaf.get("tableMeta");
    List<SparkObject> terms = termsOn(filter, entry.strings("partitionColumnNames"));
    if (terms.isEmpty()) {
      return filter;
    }
    SparkObject catalog = Sessions.state(SparkSession.active()).get("catalog");
    Function<List<SparkObject>, List<SparkObject>> partitions =
        kept -> catalog.list("listPartitionsByFilter", entry.get("identifier"), kept);
    SparkObject pruned =
        leaf.copy(Map.of("prunedPartitions", Scala.option(partitions.apply(terms))));
    return filter.copy(
        Map.of(
            "child",
            withBytes(pruned, mark.keeping(share(terms, kept -> partitions.apply(kept).size())))));
  }

  private static SparkObject ofV2(SparkObject filter, SparkObject leaf, Mark mark) {
    SparkObject table = leaf.get("table");
    if (table.is("FileTable") || !(table.value() instanceof SupportsRead readable)) {
      return filter;
    }
    List<SparkObject> terms =
        termsOn(
            filter,
            table.list("partitioning").stream()
                .flatMap(transform -> transform.list("references").stream())
                .map(column -> column.strings("fieldNames").get(0))
                .toList());
    if (terms.isEmpty()) {
      return filter;
    }
    double share =
        share(
            terms,
            kept -> {
              ScanBuilder builder =
                  readable.newScanBuilder(leaf.get("options").as(CaseInsensitiveStringMap.class));
              SparkObject pushDown = SparkObject.module("execution.datasources.v2.PushDownUtils");
              pushDown.run(
                  "pushFilters",
                  SparkVersion.isAtLeast(4, 2)
                      ? new Object[] {builder, kept, Scala.none()}
                      : new Object[] {builder, kept});
              return builder.build() instanceof SupportsReportStatistics scan
                  ? scan.estimateStatistics().sizeInBytes().orElse(0)
                  : 0;
            });
    return filter.copy(Map.of("child", mark.keeping(share).attachToV2(leaf)));
  }

  private static double share(List<SparkObject> terms, ToLongFunction<List<SparkObject>> measure) {
    // Spark infers these for join keys, and they keep all but the null partition.
    if (terms.stream().allMatch(term -> term.is("IsNotNull"))) {
      return 1;
    }
    return (double) measure.applyAsLong(terms) / measure.applyAsLong(List.of());
  }

  /** The parts of the filter that need only these columns, as Spark extracts them. */
  private static List<SparkObject> termsOn(SparkObject filter, List<String> columns) {
    SparkObject leaf = filter.get("child");
    SparkObject wanted =
        SparkObject.module("catalyst.expressions.AttributeSet")
            .get(
                "apply",
                leaf.list("output").stream()
                    .filter(column -> columns.contains(column.string("name")))
                    .toList());
    List<SparkObject> terms =
        SparkObject.module("execution.datasources.DataSourceStrategy")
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
    SparkObject predicates = SparkObject.module("execution.datasources.DataSourceUtils");
    return terms.stream()
        .flatMap(term -> predicates.find("extractPredicatesWithinOutputSet", term, wanted).stream())
        .toList();
  }

  private static SparkObject withBytes(SparkObject relation, Mark mark) {
    SparkObject entry = Mark.catalogEntry(relation).orElseThrow();
    return mark.attach(
        relation,
        entry,
        entry
            .get("stats")
            .copy(
                Map.of(
                    "sizeInBytes",
                    Scala.bigInt(BigInteger.valueOf(mark.scale(mark.declaredBytes()))))));
  }
}
