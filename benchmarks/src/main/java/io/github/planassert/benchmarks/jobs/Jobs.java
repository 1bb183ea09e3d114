package io.github.planassert.benchmarks.jobs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;

/**
 * Three everyday jobs, each of which returns the name of the table that it wrote.
 *
 * @param prefix what the names of the tables start with
 */
public record Jobs(SparkSession spark, String format, String prefix) {
  public String dailyRevenue() {
    Dataset<Row> revenue =
        table("orders")
            .filter("day >= 1")
            .join(table("customers").drop("amount"), "customer")
            .groupBy("day", "region")
            .agg(sum("amount").as("amount"));
    revenue.write().format(format).partitionBy("day").saveAsTable(prefix + "revenue");
    return prefix + "revenue";
  }

  public String largestOrders() {
    largestOf(table("orders")).write().format(format).saveAsTable(prefix + "largest");
    return prefix + "largest";
  }

  public static Dataset<Row> largestOf(Dataset<Row> orders) {
    return orders
        .withColumn(
            "place",
            row_number().over(Window.partitionBy("customer").orderBy(col("amount").desc())))
        .filter("place = 1")
        .drop("place");
  }

  /** A MERGE, or the full join that stands for one on plain files. */
  public String upsertTotals() {
    Dataset<Row> added = table("orders").groupBy("customer").agg(sum("amount").as("added"));
    if (format.equals("parquet")) {
      table("customers")
          .join(added, new String[] {"customer"}, "full")
          .selectExpr("customer", "region", "nvl(amount, 0) + nvl(added, 0) AS amount")
          .write()
          .saveAsTable(prefix + "totals");
      return prefix + "totals";
    }
    added.createOrReplaceTempView("added");
    spark.sql(
        """
        MERGE INTO %scustomers known USING added ON known.customer = added.customer
        WHEN MATCHED THEN UPDATE SET known.amount = known.amount + added.added
        WHEN NOT MATCHED THEN INSERT (customer, region, amount) VALUES (added.customer, '', added.added)
        """
            .formatted(prefix));
    return prefix + "customers";
  }

  private Dataset<Row> table(String name) {
    return spark.table(prefix + name);
  }
}
