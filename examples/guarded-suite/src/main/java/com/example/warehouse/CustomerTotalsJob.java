package com.example.warehouse;

import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Adds sales to each customer's total, in a Delta table. */
public final class CustomerTotalsJob {
  private CustomerTotalsJob() {}

  public static void run(SparkSession spark, Dataset<Row> sales, String table) {
    Dataset<Row> added = sales.groupBy("customer").agg(sum("amount").as("total"));
    added.createOrReplaceTempView("added");
    spark.sql(
        "MERGE INTO delta.`"
            + table
            + "` known USING added ON known.customer = added.customer"
            + " WHEN MATCHED THEN UPDATE SET total = known.total + added.total WHEN NOT MATCHED THEN INSERT *");
  }
}
