package com.example;

import static io.github.planassert.PlanAssertions.assertThatPlan;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@SparkLocal
class LookupTest {
  @Test
  void broadcastsTheLookup(SparkSession spark) {
    Dataset<?> orders = Sizes.assume(spark.range(100).as("orders"), "2TB");
    Dataset<?> countries = Sizes.assume(spark.range(5).as("countries"), "1MB");

    assertThatPlan(orders.join(countries, "id")).matchesBaseline().broadcasts(countries);
  }
}
