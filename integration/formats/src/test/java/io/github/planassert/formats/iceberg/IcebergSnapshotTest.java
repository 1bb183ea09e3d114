package io.github.planassert.formats.iceberg;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@SparkLocal(
    autoBroadcastJoinThreshold = "1KB",
    conf = {
      "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
      "spark.sql.catalog.lake.type=hadoop"
    })
class IcebergSnapshotTest {
  private static final String FILE = "target/snapshots/iceberg.json";

  @Test
  void bringsItsCatalogAndItsPartitions(SparkSession spark) {
    spark.sql(
        "CREATE TABLE lake.shop.orders USING iceberg PARTITIONED BY (day) TBLPROPERTIES ('write.merge.mode' = 'merge-on-read') AS SELECT id, if(id < 9, 1, 2) day FROM range(0, 999, 1, 1)");
    spark.sql(
        "CREATE TABLE lake.shop.visits USING iceberg PARTITIONED BY (days(at), bucket(2, id)) AS SELECT id, timestamp'2026-01-01' at FROM range(0, 999, 1, 1)");
    Sizes.export(spark, FILE, "lake.shop.*");

    assertThat(Path.of(FILE)).content().contains("merge-on-read", "bucket(2, id)");
    Runs.of(Restored.class).assertAllPassed(2);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE)
  static class Restored {
    @Test
    void plans(SparkSession spark) {
      String join = "SELECT * FROM lake.shop.orders JOIN lake.shop.visits USING (id) WHERE day = ";
      assertThatPlan(spark.sql(join + 1)).broadcasts("orders");
      assertThatPlan(spark.sql(join + 2)).usesSortMergeJoin();
    }

    @Test
    void writes(SparkSession spark) {
      spark.sql("USE lake.shop");
      spark.sql("INSERT INTO orders VALUES (1, 1)");
      assertThat(spark.table("orders").count()).isEqualTo(1);
      assertThat(spark.read().format("iceberg").load("lake.shop.visits").count()).isZero();
    }
  }
}
