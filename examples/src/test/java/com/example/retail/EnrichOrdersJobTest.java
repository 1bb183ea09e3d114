package com.example.retail;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.TableSize;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@TableSize(table = "in/orders", size = "2TB")
@TableSize(table = "in/countries", size = "40KB")
class EnrichOrdersJobTest {
  @Test
  void enrichesWithoutAShuffle(SparkSession spark, @TempDir Path root) {
    spark.sql("SELECT 'NO' AS country, 5 AS amount").write().parquet(root + "/in/orders");
    spark.sql("SELECT 'NO' AS country, 'Norway' AS name").write().parquet(root + "/in/countries");

    assertThatPlans(spark, () -> EnrichOrdersJob.main(new String[] {root.toString()}))
        .matchesBaseline()
        .writingTo("out/orders")
        .single()
        .broadcasts("countries")
        .hasNoShuffle()
        .scan("in/orders")
        .pushesFilterOn("amount");

    assertThat(spark.read().parquet(root + "/out/orders").first().mkString(" "))
        .isEqualTo("NO 5 Norway");
  }
}
