package com.example.warehouse;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Writes one day's revenue for each region and product. */
public final class DailySalesJob {
  private DailySalesJob() {}

  public static void run(SparkSession spark, String root, String day) {
    Dataset<Row> sales = spark.read().parquet(root + "/sales");
    Dataset<Row> stores = spark.read().parquet(root + "/stores");
    Dataset<Row> ofDay = sales.filter(col("day").equalTo(day));
    Dataset<Row> paid = ofDay.filter(col("amount").gt(0));
    Dataset<Row> located = paid.join(broadcast(stores), "store");
    Dataset<Row> totals = located.groupBy("region", "product").agg(sum("amount").as("revenue"));
    Dataset<Row> clustered = totals.repartition(col("region"));
    clustered.write().partitionBy("region").parquet(root + "/revenue");
  }
}
