package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.PlannerSettings;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Rows in memory, dressed as a table. Left as they are, the optimizer would evaluate filters into
 * them, and remove any join with an empty fixture.
 */
public final class SizedRows extends BaseRelation implements TableScan {
  private final SparkSession session;
  private final SparkObject plan;

  private final String identity;

  private SizedRows(SparkSession session, SparkObject plan, String identity) {
    this.session = session;
    this.plan = plan;
    this.identity = identity;
  }

  static SparkObject relation(SparkSession session, SparkObject plan, String identity) {
    return SparkObject.module("execution.datasources.LogicalRelation")
        .get("apply", new SizedRows(session, plan, identity), false)
        .copy(
            Map.of(
                "output",
                plan.list("output").stream()
                    .map(column -> column.get("withNullability", true))
                    .toList()));
  }

  /** A table with the plan's columns, for a query that is planned and never run. */
  public static SparkObject standIn(SparkSession session, SparkObject plan, String identity) {
    return relation(
        session,
        SparkObject.create("catalyst.plans.logical.LocalRelation", plan.list("output")),
        identity);
  }

  static Optional<SizedRows> in(SparkObject node) {
    return node.is("LogicalRelation") && node.get("relation").value() instanceof SizedRows rows
        ? Optional.of(rows)
        : Optional.empty();
  }

  /** Whether they are kept from the optimizer only because a plan above them has a size. */
  static boolean isUnsized(SparkObject node) {
    return in(node).isPresent() && Mark.on(node).isEmpty();
  }

  @Override
  public long sizeInBytes() {
    return plan.get("stats").number("sizeInBytes");
  }

  @Override
  public SQLContext sqlContext() {
    return session.sqlContext();
  }

  @Override
  public StructType schema() {
    return plan.get("schema").as(StructType.class);
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<Row> buildScan() {
    if (SizeRules.isAside()) {
      return session.sparkContext().emptyRDD(scala.reflect.ClassTag$.MODULE$.apply(Row.class));
    }
    // Spark calls this while planning, and an adaptive plan would run its shuffles at once.
    return Sessions.withSetting(
        session,
        PlannerSettings.Feature.ADAPTIVE.key(),
        "false",
        () -> Sessions.plan(session, plan).get("toRdd").as(RDD.class));
  }

  // Exchange reuse and the cache recognize a table by equality.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SizedRows rows
        && identity.equals(rows.identity)
        && plan.get("sameResult", rows.plan).as(Boolean.class);
  }

  @Override
  public int hashCode() {
    return (int) plan.number("semanticHash");
  }

  @Override
  public String toString() {
    return "rows at a declared size";
  }
}
