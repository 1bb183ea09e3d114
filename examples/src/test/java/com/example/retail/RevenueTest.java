package com.example.retail;

import static io.github.planassert.PlanAssertions.assertThatPlan;

import io.github.planassert.SparkLocal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@SparkLocal(catalog = "production.json")
class RevenueTest {
  @Test
  void broadcastsTheLookup(SparkSession spark) {
    Dataset<Row> revenue = Revenue.byCountry(spark, "2026-01-01");

    assertThatPlan(revenue).usesBroadcastHashJoin().buildsRight();
    assertThatPlan(revenue).hasShuffleCount(1).scan("orders").prunesPartitionsOn("day");
    assertThatPlan(revenue).matchesBaseline();
  }
}
