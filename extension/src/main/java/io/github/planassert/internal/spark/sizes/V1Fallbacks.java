package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;

/**
 * Plans a resized scan of a source such as JDBC, which falls back to the V1 interface. Spark's
 * planner recognizes such a scan by its class, which a {@link SizedScan} cannot have.
 */
final class V1Fallbacks extends SparkStrategy implements Scala212Strategy {
  private final SparkSession session;

  V1Fallbacks(SparkSession session) {
    this.session = session;
  }

  @Override
  @SuppressWarnings("unchecked")
  public scala.collection.immutable.Seq<SparkPlan> apply(LogicalPlan logical) {
    SparkObject plan = SparkObject.of(logical);
    SparkObject leaf = plan;
    while (leaf.isAny("Project", "Filter")) {
      leaf = leaf.get("child");
    }
    Object planned = scala.collection.immutable.Nil$.MODULE$;
    SparkObject scan =
        leaf.is("DataSourceV2ScanRelation") ? SizedScan.unwrap(leaf.get("scan")) : null;
    if (scan != null && scan.is("V1ScanWrapper")) {
      SparkObject original = leaf.copy(Map.of("scan", scan));
      planned =
          SparkObject.create("execution.datasources.v2.DataSourceV2Strategy", session)
              .get("apply", Resizer.replaceLeaf(plan, original))
              .get("toList")
              .value();
    }
    return (scala.collection.immutable.Seq<SparkPlan>) planned;
  }
}
