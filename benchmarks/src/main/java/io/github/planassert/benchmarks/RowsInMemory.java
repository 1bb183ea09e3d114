package io.github.planassert.benchmarks;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A test of a join and an aggregate of rows in memory. */
final class RowsInMemory {
  private RowsInMemory() {}

  /** Checks the plan, and in every fifth test the rows too. No two tests have the same query. */
  static void run(SparkSession spark, int number, Consumer<Dataset<Row>> checkPlan) {
    Dataset<Row> orders =
        spark.createDataFrame(
            IntStream.range(0, 50).mapToObj(i -> RowFactory.create(i % 5, (long) i)).toList(),
            new StructType().add("code", DataTypes.IntegerType).add("amount", DataTypes.LongType));
    Dataset<Row> countries =
        spark.createDataFrame(
            IntStream.range(0, 5).mapToObj(i -> RowFactory.create(i, "country " + i)).toList(),
            new StructType().add("code", DataTypes.IntegerType).add("name", DataTypes.StringType));
    Dataset<Row> revenue =
        orders
            .join(countries, "code")
            .groupBy("name")
            .agg(sum(col("amount").multiply(number)).as("revenue"));
    checkPlan.accept(revenue);
    if (number % 5 == 0) {
      long total = revenue.collectAsList().stream().mapToLong(row -> row.getLong(1)).sum();
      if (total != 1225L * number) {
        throw new AssertionError("The revenue is " + total);
      }
    }
  }

  /** How a plan is checked without planassert. */
  static void searchExplainText(Dataset<Row> query) {
    String text = query.queryExecution().executedPlan().toString();
    if (!text.contains("BroadcastHashJoin") || !text.contains("BuildRight")) {
      throw new AssertionError(text);
    }
  }
}
