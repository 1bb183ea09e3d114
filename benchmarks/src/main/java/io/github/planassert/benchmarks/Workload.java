package io.github.planassert.benchmarks;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A suite that every contender runs. */
enum Workload {
  ONE("one test", 1, 1, "", Map.of()),
  ROWS("100 tests of rows in memory", 10, 10, "", Map.of()),
  PARQUET("12 Parquet jobs", 4, 3, "parquet", Map.of()),
  DELTA(
      "3 Delta jobs",
      1,
      3,
      "delta",
      Map.of(
          "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
          "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")),
  ICEBERG(
      "6 Iceberg jobs",
      2,
      3,
      "iceberg",
      Map.of(
          "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog",
          "spark.sql.catalog.lake.type", "hadoop",
          "spark.sql.catalog.lake.warehouse", "lake"));

  private static final AtomicInteger NEXT = new AtomicInteger();

  final String title;
  final int classes;
  final int testsPerClass;
  private final String format;

  @SuppressWarnings("ImmutableEnumChecker")
  final Map<String, String> settings;

  Workload(
      String title, int classes, int testsPerClass, String format, Map<String, String> settings) {
    this.title = title;
    this.classes = classes;
    this.testsPerClass = testsPerClass;
    this.format = format;
    this.settings = settings;
  }

  /** The one that this JVM was started for. */
  static Workload current() {
    return valueOf(System.getProperty("workload"));
  }

  /** Whether it has code under test for the guard to see. */
  boolean hasJobs() {
    return !format.isEmpty();
  }

  void runTest(SparkSession spark, Consumer<Dataset<Row>> checkPlan) {
    int number = NEXT.incrementAndGet();
    if (hasJobs()) {
      JobOnTables.run(spark, number, format);
    } else {
      RowsInMemory.run(spark, number, checkPlan);
    }
  }
}
