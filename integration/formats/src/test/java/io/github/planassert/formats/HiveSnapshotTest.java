package io.github.planassert.formats;

import static io.github.planassert.PlanAssertions.assertThatPlan;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@SparkLocal(autoBroadcastJoinThreshold = "1KB", conf = "spark.sql.catalogImplementation=hive")
class HiveSnapshotTest {
  private static final String FILE = "target/snapshots/hive.json";

  @Test
  void bringsHiveAndItsPartitions(SparkSession spark) {
    spark.sql("CREATE DATABASE shop");
    spark.sql("CREATE TABLE shop.orders (id BIGINT) PARTITIONED BY (day INT) STORED AS TEXTFILE");
    spark.sql("INSERT INTO shop.orders PARTITION (day = 1) SELECT id FROM range(0, 9, 1, 1)");
    spark.sql("INSERT INTO shop.orders PARTITION (day = 2) SELECT id FROM range(0, 999, 1, 1)");
    spark.sql("CREATE TABLE shop.visits STORED AS PARQUET AS SELECT id FROM range(0, 999, 1, 1)");
    Sizes.export(spark, FILE, "shop.*");

    Runs.of(Restored.class).assertAllPassed(2);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE)
  static class Restored {
    @RepeatedTest(2)
    void plans(SparkSession spark) {
      String join = "SELECT * FROM shop.orders JOIN shop.visits USING (id) WHERE day = ";
      assertThatPlan(spark.sql(join + 1)).broadcasts("orders").containsOperator("HiveTableScan");
      assertThatPlan(spark.sql(join + 2)).usesSortMergeJoin();
    }
  }
}
