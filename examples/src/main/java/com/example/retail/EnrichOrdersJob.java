package com.example.retail;

import org.apache.spark.sql.SparkSession;

/**
 * Reads {@code in/orders} and {@code in/countries} under a folder, and writes {@code out/orders}.
 */
public final class EnrichOrdersJob {
  private EnrichOrdersJob() {}

  public static void main(String[] args) {
    String root = args[0];
    SparkSession spark = SparkSession.builder().appName("enrich-orders").getOrCreate();
    try {
      spark
          .read()
          .parquet(root + "/in/orders")
          .filter("amount > 0")
          .join(spark.read().parquet(root + "/in/countries"), "country")
          .write()
          .parquet(root + "/out/orders");
    } finally {
      spark.stop();
    }
  }
}
