package com.example;

@SparkLocal
class LookupTest {
  @Test
  void broadcastsTheLookup(SparkSession spark) {
    Dataset<?> orders = Sizes.assume(spark.range(100).as("orders"), "2TB");
    Dataset<?> countries = Sizes.assume(spark.range(5).as("countries"), "1MB");

    assertThatPlan(orders.join(countries, "id")).matchesBaseline().broadcasts(countries);
  }
}
