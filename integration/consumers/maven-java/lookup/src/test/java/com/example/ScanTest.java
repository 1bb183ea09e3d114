package com.example;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.SparkLocal;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@SparkLocal
class ScanTest {
  @Test
  void shufflesOnlyToGroup(SparkSession spark) {
    assertThatPlan(spark.range(9)).matchesBaseline();

    assertThatThrownBy(() -> assertThatPlan(spark.range(9).repartition(3)).hasNoShuffle())
        .hasMessageContaining("repartition");
  }
}
