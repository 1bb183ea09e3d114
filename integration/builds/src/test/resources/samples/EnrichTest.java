package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class EnrichTest {
  @Test
  void keepsMatchingRows() {
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "ERROR")
            .getOrCreate();

    assertEquals(2, Enrich.apply(spark.range(9), spark.range(2)).count());
  }
}
