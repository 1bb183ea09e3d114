package com.example.retail;

import static io.github.planassert.PlanAssertions.assertThatPlan;

import io.github.planassert.PlanSoftAssertions;
import io.github.planassert.SparkLocal;
import io.github.planassert.SqlFileTest;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@SparkLocal(catalog = "production.json")
class GuardTest {
  @Test
  void revenueByStore(SparkSession spark) {
    assertThatPlan(Revenue.byStore(spark)).hasNoHazards().matchesBaseline();
  }

  @SqlFileTest("queries")
  void report(Dataset<Row> query) {
    assertThatPlan(query).hasNoHazards().matchesBaseline();
  }

  @Test
  void severalChecksAtOnce(SparkSession spark) {
    Dataset<Row> revenue = Revenue.byCountry(spark, "2026-01-01");

    PlanSoftAssertions.assertSoftly(
        softly -> {
          softly.assertThatPlan(revenue).join("orders", "countries").hasHeadroom(100);
          softly.assertThatPlan(revenue).scan("orders").readsOnly("country", "amount");
        });
  }
}
