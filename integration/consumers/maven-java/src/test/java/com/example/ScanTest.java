package com.example;

@SparkLocal
class ScanTest {
  @Test
  void shufflesOnlyToGroup(SparkSession spark) {
    assertThatPlan(spark.range(9)).matchesBaseline();

    assertThatThrownBy(() -> assertThatPlan(spark.range(9).repartition(3)).hasNoShuffle()).hasMessageContaining("repartition");
  }
}
