package io.github.planassert.formats.iceberg;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.plan.JoinType.FULL_OUTER;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.planassert.PlanAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import java.util.List;
import org.apache.spark.sql.DataFrameWriterV2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SparkLocal(
    conf = {
      "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
      "spark.sql.catalog.lake.type=hadoop"
    })
class IcebergTest {
  @SparkLocal.Session SparkSession spark;

  @BeforeAll
  static void createTables(SparkSession spark) {
    spark.sql(
        "CREATE TABLE lake.shop.orders USING iceberg PARTITIONED BY (days(at), region) AS SELECT id % 2 AS id, id % 2 AS amount, timestamp_seconds(int(id / 2) * 86400) AS at, 1 AS region FROM range(0, 8, 1, 1)");
    spark.sql(
        "CREATE TABLE lake.shop.updates USING iceberg AS SELECT id, 7L AS amount, timestamp_seconds(0) AS at, 1 AS region FROM range(1, 3, 1, 1)");
    for (String table : List.of("debits", "credits")) {
      spark.sql(
          "CREATE TABLE lake.shop."
              + table
              + " USING iceberg PARTITIONED BY (bucket(2, account)) AS SELECT id AS account, id AS sum FROM range(0, 9, 1, 1)");
    }
    spark.sql("USE lake.shop");
  }

  @Test
  @TableSize(table = "updates", size = "2TB")
  void aWriteWithNoDistributionMakesSmallFiles() {
    DataFrameWriterV2<Row> write = spark.table("updates").writeTo("orders");
    assertThatPlans(spark, write::append).hasNoHazards();
    assertFails(
        assertThatPlans(spark, write.option("distribution-mode", "none")::append)::hasNoHazards,
        "SMALL_FILES (lake.shop.orders)",
        "write.distribution-mode=hash");
    assertThatPlans(
            spark,
            spark
                    .table("updates")
                    .repartition(col("at"), col("region"))
                    .writeTo("orders")
                    .option("distribution-mode", "none")
                ::append)
        .hasNoHazards();
    assertThatPlans(spark, spark.table("updates").writeTo("updates")::append).hasNoHazards();
  }

  @Test
  void aPushedFilterPrunesOnlyThroughAPartitionTransform() {
    PlanAssert plan =
        plan(
            "SELECT id FROM orders WHERE at >= timestamp_seconds(86400) AND amount > 0 AND region = 1 AND abs(id) = 1");

    plan.scan("shop.orders")
        .prunesPartitionsOn("at", "region")
        .pushesFilterOn("at", "amount")
        .readsOnly("id", "amount", "at");
    plan("SELECT * FROM debits WHERE account IN (1, 2)")
        .scan("debits")
        .prunesPartitionsOn("account");
    assertFails(
        () -> plan.scan("orders").prunesPartitionsOn("amount"), "partitioned by at, region");
    assertFails(() -> plan.scan("orders").pushesFilterOn("id"), "abs");
    assertFails(() -> plan.scan("orders").readsOnly("id"), "amount");
    assertFails(
        () ->
            plan("SELECT * FROM debits WHERE account > 1")
                .scan("debits")
                .prunesPartitionsOn("account"),
        "rules out no partition");
    assertFails(
        () ->
            plan("SELECT * FROM orders JOIN updates USING (region)")
                .scan("orders")
                .prunesPartitionsOn("region"));
  }

  @Test
  @TableSize(table = "orders", size = "2TB")
  @TableSize(table = "updates", size = "1MB")
  void declaredSizes() {
    Dataset<Row> oneDay =
        spark.sql("SELECT * FROM orders WHERE at < timestamp_seconds(86400) AND amount > 99");

    assertThat(planOf(oneDay).scans().get(0).size().toString()).endsWith(" to 2.0 TiB (declared)");
    plan("SELECT * FROM orders JOIN updates u USING (region) WHERE u.amount > 1")
        .broadcasts("updates")
        .scan("orders")
        .prunesDynamicallyOn("region");
    plan("SELECT * FROM orders a JOIN orders b USING (id)").reusesExchange().usesSortMergeJoin();
    assertThat(
            spark
                .sql("SELECT * FROM orders JOIN updates u USING (region) WHERE u.amount > 1")
                .collectAsList())
        .hasSize(16);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id FROM updates",
        "id FROM updates WHERE amount > 1",
        "id FROM updates WHERE id > 1",
        "id, md5(string(amount)) FROM updates",
        "* FROM updates WHERE amount > 1",
        "id FROM orders WHERE region = 1"
      })
  void anAssumedSizeIsThatOfTheColumnsThatAreSelected(String query) {
    Dataset<Row> assumed = Sizes.assume(spark.sql("SELECT " + query), "9MB");

    assertThat(assumed.queryExecution().optimizedPlan().stats().sizeInBytes().longValue())
        .isCloseTo(9L << 20, within(8L));
  }

  @RepeatedTest(2)
  @TableSize(table = "orders", size = "2TB")
  @TableSize(table = "updates", size = "1MB")
  void aMergeIsOnePlanAndNoOtherTestSeesIt() {
    assertThat(spark.table("orders").count()).isEqualTo(8);

    PlanAssert merge =
        assertThatPlans(
                spark,
                () ->
                    spark
                        .sql(
                            "MERGE INTO orders o USING updates u ON o.id = u.id WHEN MATCHED THEN UPDATE SET amount = u.amount WHEN NOT MATCHED THEN INSERT *")
                        .collectAsList())
            .hasSize(1)
            .writingTo("lake.shop.orders")
            .single();

    merge
        .hasJoinCount(2)
        .broadcasts("updates")
        .doesNotBroadcast("orders")
        .usesSortMergeJoin()
        .hasJoinType(FULL_OUTER);
    assertFails(merge::hasNoShuffle, "FULL OUTER");
    assertThat(spark.table("orders").count()).isEqualTo(9);
  }

  @RepeatedTest(2)
  void purgingAndExpiringHarmNoOtherTest() {
    assertThat(spark.table("debits").union(spark.table("credits")).collectAsList()).hasSize(18);

    spark.sql("DROP TABLE debits PURGE");
    spark.sql("DELETE FROM credits");
    spark.sql("CALL lake.system.expire_snapshots('shop.credits', TIMESTAMP '2999-01-01 00:00:00')");

    assertThat(spark.catalog().tableExists("debits")).isFalse();
    assertThat(spark.table("credits").collectAsList()).isEmpty();
  }

  @Test
  @SparkLocal(
      conf = {
        "spark.sql.catalog.outside=org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.outside.type=hadoop",
        "spark.sql.catalog.outside.warehouse=target/outside"
      })
  void otherFilesInAWarehouseCanStillBeOverwritten() {
    spark.range(0, 2, 1, 1).write().mode("overwrite").parquet("target/outside/numbers");
    spark.range(0, 3, 1, 1).write().mode("overwrite").parquet("target/outside/numbers");

    assertThat(spark.read().parquet("target/outside/numbers").count()).isEqualTo(3);
  }

  @Test
  void createAsSelectAndAppendAreOnePlanEach() {
    assertThatPlans(
            spark,
            () -> {
              spark.sql(
                  "CREATE TABLE totals USING iceberg AS SELECT id, sum(amount) AS total FROM orders GROUP BY id");
              spark
                  .table("updates")
                  .groupBy("id")
                  .sum("amount")
                  .toDF("id", "total")
                  .writeTo("totals")
                  .append();
            })
        .hasSize(2)
        .writingTo("shop.totals")
        .hasSize(2)
        .allSatisfy(plan -> plan.shufflesOn("id"));
  }

  @Test
  @SparkLocal(
      autoBroadcastJoinThreshold = "-1",
      conf = "spark.sql.sources.v2.bucketing.enabled=false")
  void aStoragePartitionedJoinNeedsItsSettings() {
    String join = "SELECT * FROM debits JOIN credits USING (account)";

    assertFails(plan(join)::hasNoShuffle, "spark.sql.sources.v2.bucketing.enabled=true");
    spark.conf().set("spark.sql.sources.v2.bucketing.enabled", true);
    assertFails(
        plan(join).scan("debits")::usesBuckets,
        "spark.sql.iceberg.planning.preserve-data-grouping=true");
    assertFails(plan(join)::hasNoHazards, "LOST_BUCKETING");
    spark.conf().set("spark.sql.iceberg.planning.preserve-data-grouping", true);
    plan(join)
        .hasNoShuffle()
        .hasNoHazards()
        .usesSortMergeJoin()
        .hasNoShuffle()
        .and()
        .scan("debits")
        .usesBuckets();
    assertThatPlan(
            Sizes.assume(spark.table("debits"), "1TB")
                .join(Sizes.assume(spark.table("credits"), "1TB"), "account"))
        .hasNoShuffle();
  }

  private PlanAssert plan(String sql) {
    return assertThatPlan(spark.sql(sql));
  }
}
