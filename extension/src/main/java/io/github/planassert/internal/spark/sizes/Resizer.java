package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Tables;
import io.github.planassert.internal.spark.bridge.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Gives one table of an analyzed plan its declared size. */
public final class Resizer {
  private Resizer() {}

  /** The Dataset that reads the same rows at the declared size. */
  public static <T> Dataset<T> assume(Dataset<T> dataset, DeclaredSize size) {
    Sessions.requireClassic(dataset);
    if (dataset.isStreaming()) {
      throw new IllegalArgumentException(
          "A stream has no size to assume. Declare the sizes of the static tables that it is joined with.");
    }
    SparkSession session = dataset.sparkSession();
    SparkObject plan =
        Sessions.active(
            session,
            () -> resize(session, Sessions.execution(dataset).get("commandExecuted"), size));
    if (!SizeRules.areInstalledIn(session)
        && Trees.leaves(plan).stream().anyMatch(Resizer::needsRules)) {
      throw new IllegalArgumentException(
          "Spark would discard the size of a partitioned or V2 table in this session. Use a session from @SparkLocal, which keeps it.");
    }
    @SuppressWarnings("unchecked")
    Dataset<T> resized =
        SparkObject.module(SparkObject.classic("Dataset"))
            .get("apply", session, plan, dataset.encoder())
            .as(Dataset.class);
    return resized;
  }

  /**
   * A plan with the same output that the planner takes to have the size. Where it only selects from
   * one stored table, that table is resized, so that pushdown, pruning and buckets stay real.
   */
  static SparkObject resize(SparkSession session, SparkObject plan, DeclaredSize size) {
    SparkObject leaf = plan;
    while (leaf.isAny("SubqueryAlias", "View", "Project", "Filter", "ResolvedHint")) {
      leaf = leaf.get("child");
    }
    if (!leaf.isAny("LogicalRelation", "HiveTableRelation", "DataSourceV2Relation")) {
      return keepingNames(plan, rows -> resizeLeaf(SizedRows.relation(session, rows), size));
    }
    // The planner scales by row width on the way up, so the table must be that much larger.
    return replaceLeaf(plan, resizeLeaf(leaf, size.times(rowWidth(leaf) / rowWidth(plan))));
  }

  /** Spark's estimate of the bytes in one row of the plan. */
  static double rowWidth(SparkObject plan) {
    return 8.0 + plan.get("schema").as(StructType.class).defaultSize();
  }

  private static SparkObject resizeLeaf(SparkObject leaf, DeclaredSize size) {
    Mark mark = new Mark(size.bytes(), size.rows(), null, size.table());
    if (leaf.is("DataSourceV2Relation")) {
      return mark.attachToV2(leaf);
    }
    return mark.attach(
        leaf,
        Mark.catalogEntry(leaf).orElseGet(() -> unnamedEntry(leaf)),
        size.toCatalog(leaf.list("output")));
  }

  /** Only a catalog entry can carry statistics, so a path gets one. */
  private static SparkObject unnamedEntry(SparkObject relation) {
    return SparkObject.create(
            "catalyst.catalog.CatalogTable",
            SparkObject.create("catalyst.TableIdentifier", "declared", Scala.option("default")),
            SparkObject.module("catalyst.catalog.CatalogTableType").get("EXTERNAL"),
            SparkObject.module("catalyst.catalog.CatalogStorageFormat").get("empty"),
            relation.get("schema"))
        .copy(Map.of("properties", Scala.map(Map.of(Tables.UNNAMED, "true"))));
  }

  private static SparkObject keepingNames(SparkObject plan, UnaryOperator<SparkObject> replace) {
    return plan.isAny("SubqueryAlias", "ResolvedHint")
        ? withChild(plan, keepingNames(plan.get("child"), replace))
        : replace.apply(plan);
  }

  static SparkObject replaceLeaf(SparkObject plan, SparkObject leaf) {
    return plan.is("LeafNode") ? leaf : withChild(plan, replaceLeaf(plan.get("child"), leaf));
  }

  private static SparkObject withChild(SparkObject plan, SparkObject child) {
    return plan.get("withNewChildren", List.of(child));
  }

  private static boolean needsRules(SparkObject leaf) {
    return !leaf.is("LogicalRelation")
        || leaf.get("relation")
            .probe("location")
            .filter(index -> index.isAny("CatalogFileIndex", "TahoeFileIndex"))
            .isPresent();
  }
}
