package com.example.retail;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Revenue reports over the tables orders, stores and countries. */
public final class Revenue {
  private Revenue() {}

  /** The revenue of each country since a day. */
  public static Dataset<Row> byCountry(SparkSession spark, String since) {
    Dataset<Row> orders = spark.table("orders").filter(col("day").geq(lit(since).cast("date")));
    return orders
        .join(spark.table("countries"), "country")
        .groupBy("country_name")
        .agg(sum("amount").as("revenue"));
  }

  /** The revenue of each store. There are too many stores to broadcast without the hint. */
  public static Dataset<Row> byStore(SparkSession spark) {
    Dataset<Row> stores = broadcast(spark.table("stores"));
    return spark
        .table("orders")
        .join(stores, "store_id")
        .groupBy("store_name")
        .agg(sum("amount").as("revenue"));
  }
}
