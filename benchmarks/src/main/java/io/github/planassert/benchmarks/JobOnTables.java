package io.github.planassert.benchmarks;

import io.github.planassert.benchmarks.jobs.Jobs;
import org.apache.spark.sql.SparkSession;

/** A test that writes two fixtures, runs one of three jobs, and checks what that wrote. */
final class JobOnTables {
  private JobOnTables() {}

  static void run(SparkSession spark, int number, String format) {
    // The rivals keep one catalog, so each test needs names of its own.
    String prefix = (format.equals("iceberg") ? "lake.shop.t" : "t") + number + "_";
    spark
        .range(0, 12, 1, 1)
        .selectExpr("id % 4 AS customer", "id * " + number + " AS amount", "id % 3 AS day")
        .write()
        .format(format)
        .partitionBy("day")
        .saveAsTable(prefix + "orders");
    spark
        .sql("SELECT * FROM VALUES (0L, 'north', 0L), (1L, 'north', 0L), (2L, 'south', 0L)")
        .toDF("customer", "region", "amount")
        .write()
        .format(format)
        .saveAsTable(prefix + "customers");
    Jobs jobs = new Jobs(spark, format, prefix);
    switch (number % 3) {
      case 1 -> check(spark, jobs.dailyRevenue(), 30L * number);
      case 2 -> check(spark, jobs.largestOrders(), 38L * number);
      default -> check(spark, jobs.upsertTotals(), 66L * number);
    }
  }

  private static void check(SparkSession spark, String table, long expected) {
    long total =
        spark.table(table).collectAsList().stream()
            .mapToLong(row -> row.<Long>getAs("amount"))
            .sum();
    if (total != expected) {
      throw new AssertionError(table + " adds up to " + total + ", not " + expected);
    }
  }
}
