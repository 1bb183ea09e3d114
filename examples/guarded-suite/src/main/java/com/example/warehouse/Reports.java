package com.example.warehouse;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.row_number;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/** Queries for analysts, who decide what to do with the rows. */
public final class Reports {
  private Reports() {}

  /** Each customer's largest sale. */
  public static Dataset<Row> largestSales(Dataset<Row> sales) {
    WindowSpec byAmount = Window.partitionBy("customer").orderBy(col("amount").desc());
    Dataset<Row> ranked = sales.withColumn("place", row_number().over(byAmount));
    return ranked.filter("place = 1").select("customer", "amount");
  }

  /** The stores that have sold nothing. */
  public static Dataset<Row> idleStores(Dataset<Row> stores, Dataset<Row> sales) {
    return stores.join(sales, new String[] {"store"}, "anti").select("store");
  }
}
