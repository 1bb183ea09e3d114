package io.github.planassert.formats.delta;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.plan.JoinType.FULL_OUTER;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanAssert;
import io.github.planassert.PlansAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.plan.Size;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SparkLocal(
    conf = {
      "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
      "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
      "spark.databricks.delta.snapshotPartitions=1"
    })
class DeltaTest {
  private static final String MERGE =
      "MERGE INTO orders o USING %s u ON o.id = u.id WHEN MATCHED THEN UPDATE SET amount = u.amount WHEN NOT MATCHED THEN INSERT *";

  @SparkLocal.Session SparkSession spark;

  @BeforeAll
  static void createTables(SparkSession spark) {
    spark.sql(
        "CREATE TABLE orders USING delta PARTITIONED BY (day) AS SELECT id % 2 AS id, id % 2 AS amount, int(id / 2) AS day FROM range(0, 8, 1, 1)");
    spark.sql(
        "CREATE TABLE updates USING delta AS SELECT id, 7L AS amount, 1 AS day FROM range(1, 3, 1, 1)");
    spark.sql("CREATE TABLE plain USING parquet AS SELECT * FROM updates");
  }

  @Test
  void scans() {
    PlanAssert plan =
        assertThatPlan(
            spark.sql("SELECT id FROM orders WHERE day = 1 AND amount > 0 AND abs(id) = 1"));

    plan.hasNoShuffle()
        .scan("orders")
        .prunesPartitionsOn("day")
        .pushesFilterOn("amount")
        .readsOnly("id", "amount");
    assertFails(() -> plan.scan("orders").pushesFilterOn("id"), "abs");
    assertFails(
        () -> assertThatPlan(spark.sql("SELECT count(*) FROM orders")).scan("orders"),
        "from metadata");
    assertThatPlan(spark.sql("SELECT * FROM orders JOIN updates u USING (day) WHERE u.amount > 1"))
        .scan("orders")
        .prunesDynamicallyOn("day");
  }

  @Test
  @TableSize(table = "orders", size = "2TB", partitions = 4)
  @TableSize(table = "updates", size = "1GB")
  void declaredSizesScaleWithPartitionsAndNotWithTheFixturesValues() {
    Dataset<Row> query =
        spark.sql(
            "SELECT * FROM orders o JOIN updates USING (id) WHERE o.day = 1 AND o.amount > 99");

    assertThatPlan(query).usesSortMergeJoin();
    assertThat(planOf(query).scans())
        .map(scan -> scan.format() + " " + Size.format(scan.size().bytes()))
        .containsExactly("delta 512.0 GiB", "delta 1.0 GiB");
    assertThat(spark.table("orders").filter("day = 1").collectAsList()).hasSize(2);
    Dataset<Row> few = spark.table("updates").filter("amount = 7");
    assertCannotTell(
        assertThatPlan(spark.table("orders").join(few, "id"))::usesSortMergeJoin, "skips files");
    assertThatPlan(spark.table("orders").join(Sizes.assume(few, "1MB"), "id"))
        .broadcasts("updates");
  }

  @ParameterizedTest
  @ValueSource(strings = {"updates", "plain"})
  @TableSize(table = "orders", size = "2TB")
  @TableSize(table = "updates", size = "1MB")
  @TableSize(table = "plain", size = "1MB")
  void aMergeIsOnePlanWithItsTwoJoins(String source) {
    assertThat(spark.table("orders").collectAsList()).hasSize(8);

    PlanAssert merge =
        assertThatPlans(spark, () -> spark.sql(MERGE.formatted(source)).collectAsList())
            .hasSize(1)
            .writingTo("orders")
            .reading(source)
            .single();

    merge
        .hasJoinCount(2)
        .broadcasts(source)
        .doesNotBroadcast("orders")
        .usesSortMergeJoin()
        .hasJoinType(FULL_OUTER);
    assertFails(merge::hasNoShuffle, "FULL OUTER");
    assertThat(spark.table("orders").collectAsList()).hasSize(9);
  }

  @Test
  @TableSize(table = "lake/totals", size = "3GB")
  void writesAndReadsByNameAndPathLeaveOutMetadataQueries(@TempDir Path folder) {
    String path = folder.resolve("lake/totals").toString();

    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              spark.table("orders").groupBy("id").count().write().format("delta").save(path);
              spark
                  .read()
                  .format("delta")
                  .load(path)
                  .filter("id > 0")
                  .write()
                  .format("delta")
                  .saveAsTable("copy");
              spark.sql("INSERT INTO updates VALUES (5, 5, 5)");
              spark.sql("DELETE FROM updates WHERE id = 5");
            });

    plans.hasSize(4).writingTo("lake/totals").single().shufflesOn("id");
    plans.writingTo("copy").single().hasNoShuffle().scan("totals").pushesFilterOn("id");
    plans.writingTo("updates").hasSize(2);
    assertThat(planOf(spark.read().format("delta").load(path)).scans().get(0).size())
        .hasToString("3.0 GiB (declared)");
  }

  @Test
  void anOptimizedWriteIsAShuffle(@TempDir Path folder) {
    assertThatPlans(spark, () -> spark.sql("INSERT INTO updates SELECT * FROM plain"))
        .single()
        .hasNoShuffle();

    assertFails(
        assertThatPlans(
                    spark,
                    () ->
                        spark
                            .table("plain")
                            .write()
                            .format("delta")
                            .option("optimizeWrite", true)
                            .save(folder.toString()))
                .single()
            ::hasNoShuffle,
        "optimized write");
    spark.sql(
        "CREATE TABLE tuned (id BIGINT) USING delta TBLPROPERTIES ('delta.autoOptimize.optimizeWrite' = true)");
    assertFails(
        assertThatPlans(spark, () -> spark.sql("INSERT INTO tuned SELECT id FROM plain"))
                .single()
                .scan("plain")
                .and()
            ::hasNoShuffle,
        "optimized write");
    spark.conf().set("spark.databricks.delta.optimizeWrite.enabled", true);
    assertFails(
        assertThatPlans(spark, () -> spark.sql("INSERT INTO orders SELECT * FROM plain")).single()
            ::hasNoShuffle,
        "optimized write");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MERGE INTO vacant o USING plain u ON o.id = u.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *",
        "UPDATE orders SET amount = 1 WHERE id = 99",
        "DELETE FROM orders WHERE id = 99"
      })
  void aRewriteThatNoFixtureRowSetsOffCannotBeJudged(String sql) {
    spark.sql("CREATE TABLE vacant (id BIGINT, amount BIGINT, day INT) USING delta");
    assertCannotTell(
        () -> assertThatPlans(spark, () -> spark.sql(sql)).single().hasAtMostShuffles(9),
        "skipped the query that rewrites");
  }

  @Test
  void aMergePicksItsFilesByThePartitionsInItsCondition() {
    PlanAssert merge =
        assertThatPlans(
                spark,
                () -> spark.sql(MERGE.formatted("plain").replace("u.id", "u.id AND o.day = 1")))
            .single();
    merge.hasNoHazards().scan("orders").prunesPartitionsOn("day");
  }

  @Test
  void theLogFileListsAndCompactionAreNotTheJobsWork(@TempDir Path folder) {
    spark.conf().set("spark.databricks.delta.autoCompact.enabled", true);
    spark.conf().set("spark.databricks.delta.autoCompact.minNumFiles", 2);
    spark.conf().set("spark.databricks.delta.properties.defaults.enableDeletionVectors", true);
    for (int write = 0; write < 2; write++) {
      assertThatPlans(
              spark,
              () ->
                  spark
                      .table("plain")
                      .write()
                      .format("delta")
                      .mode("append")
                      .save(folder.toString()))
          .single()
          .hasScanCount(1)
          .hasNoHazards();
    }
    assertThatPlans(spark, () -> spark.sql("DELETE FROM delta.`" + folder + "` WHERE id = 1"))
        .single()
        .hasJoinCount(0)
        .honorsAllHints();
  }
}
