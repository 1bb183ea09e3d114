package com.acme;

import org.apache.spark.sql.SparkSession;

public final class Sparks {
  private Sparks() {}

  public static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.warehouse.dir", "target/warehouse");
  }
}
