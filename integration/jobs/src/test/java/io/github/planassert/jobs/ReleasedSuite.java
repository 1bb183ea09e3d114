package io.github.planassert.jobs;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.stores;
import static io.github.planassert.jobs.Shop.withViews;
import static org.apache.spark.sql.functions.lit;

import com.acme.shop.Jobs;
import com.acme.shop.Pipeline;
import com.acme.shop.Rdds;
import com.acme.shop.Streams;
import io.github.planassert.SparkLocal;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The release of baseline format 2 has written its files in {@code released}. */
@Tag("fixture")
class ReleasedSuite {
  @BeforeAll
  static void runsAJob() {
    Jobs.lookUp(withViews());
  }

  @ParameterizedTest
  @EnumSource(value = Pipeline.class, names = "CACHES", mode = EnumSource.Mode.EXCLUDE)
  void onArguments(Pipeline job) {
    newSession();
    job.of(orders(), stores()).collectAsList();
  }

  @ParameterizedTest
  @EnumSource(value = Pipeline.class, names = "CACHES", mode = EnumSource.Mode.EXCLUDE)
  void onViews(Pipeline job) {
    job.ofViews(withViews()).collectAsList();
  }

  @Test
  void onFiles(@TempDir Path root) {
    SparkSession spark = newSession();
    orders().write().json(root + "/orders");
    stores().write().parquet(root + "/stores");
    Pipeline.PLAIN_JOIN
        .of(
            spark.read().json(root + "/orders").withColumn("more", lit(1)),
            spark.read().parquet(root + "/stores"))
        .count();
  }

  @Test
  void enriches() {
    newSession();
    Jobs.enrich(orders().alias("given"), stores()).count();
  }

  @Test
  void caches() {
    Pipeline.CACHES.ofViews(withViews()).count();
  }

  @Test
  void onlyFilters() {
    newSession();
    Jobs.oneDay(orders()).count();
  }

  @Test
  void onRdds() {
    Rdds.readsTwice(
        JavaSparkContext.fromSparkContext(withViews().sparkContext()).parallelize(List.of(1, 2)));
  }

  @Test
  void throughAnRdd() {
    Jobs.viaRdd(withViews());
  }

  @Test
  void streams(@TempDir Path root) throws Exception {
    SparkSession spark = newSession();
    spark.sql("SELECT 1L id, current_timestamp() time").write().parquet(root + "/incoming");
    Dataset<Row> incoming =
        spark.readStream().schema("id BIGINT, time TIMESTAMP").parquet(root + "/incoming");
    Streams.deduplicate(incoming).awaitTermination();
    Streams.inBatches(incoming, stores()).awaitTermination();
  }

  @Test
  @SparkLocal
  void captures(SparkSession spark) {
    assertThatPlans(spark, () -> Jobs.enrich(orders(), stores()).count()).matchesBaseline();
  }

  @Test
  void wasRecordedWrongly(@TempDir Path root) {
    SparkSession spark = newSession();
    orders().write().parquet(root + "/orders");
    Jobs.enrich(spark.read().parquet(root + "/orders").coalesce(1), stores()).count();
  }
}
