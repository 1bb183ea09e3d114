package io.github.planassert.tpcds;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.tpcds.inputs.TpcDsTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStatistics;
import scala.Option;

/** The TPC-DS schema, statistics, queries and approved plans, as Spark's test jar has them. */
final class TpcDs {
  private static final Path UNPACKED = Path.of("target/spark-tests");

  private TpcDs() {}

  /** The tables, planned as in Spark's plan stability suite. */
  @Retention(RetentionPolicy.RUNTIME)
  @TpcDsTables
  @SparkLocal(adaptive = false, shufflePartitions = 5)
  @interface AtScale {}

  /** Takes a snapshot of a catalog with the tables and their statistics. */
  static void writeInputs(SparkSession spark) throws IOException, ReflectiveOperationException {
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {UNPACKED.toUri().toURL()}, TpcDs.class.getClassLoader())) {
      Class<?> schema =
          loader.loadClass("org.apache.spark.sql.execution.benchmark.CodegenSizeTpcdsSchema");
      @SuppressWarnings("unchecked")
      var statistics =
          new TreeMap<>(
              scala.jdk.javaapi.CollectionConverters.asJava(
                  (scala.collection.Map<String, CatalogStatistics>)
                      loader
                          .loadClass("org.apache.spark.sql.TPCDSTableStats")
                          .getMethod("sf100TableStats")
                          .invoke(null)));

      for (String table : statistics.keySet()) {
        String create =
            "CREATE TABLE %s (%s) USING parquet %s"
                .formatted(
                    table,
                    schema.getMethod("columnsDDL", String.class).invoke(null, table),
                    schema.getMethod("partitionedByClause", String.class).invoke(null, table));

        spark.sql(create);
        spark
            .sharedState()
            .externalCatalog()
            .alterTableStats("default", table, Option.apply(statistics.get(table)));
      }
      Sizes.export(spark, TpcDsTables.SNAPSHOT, "*");
    }
  }

  static String approvedPlan(String query) {
    try {
      return Files.readString(
          UNPACKED.resolve(
              "tpcds-plan-stability/approved-plans-v1_4/" + query + ".sf100/explain.txt"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
