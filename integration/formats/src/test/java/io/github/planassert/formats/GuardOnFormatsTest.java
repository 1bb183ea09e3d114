package io.github.planassert.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanGuard;
import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import io.github.planassert.testing.UsersCode;
import java.nio.file.Path;
import java.util.Properties;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardOnFormatsTest {
  private static final String JOB =
      """
      package com.acme;
      import org.apache.spark.sql.*;
      public class Job {
        public static void enrich(SparkSession spark, String prefix) {
          Dataset<Row> stores = spark.table(prefix + "stores")%1$s;
          spark.table(prefix + "sales").join(stores, "id").write().insertInto(prefix + "enriched");
        }
        public static void restock(SparkSession spark, String prefix) {
          String source = prefix + "stores";
          spark.sql("MERGE INTO " + prefix + "sales s USING " + source + " l ON s.id = l.id WHEN MATCHED THEN UPDATE SET amount = 0");
        }
        public static long countStocked(SparkSession spark, String url) {
          Dataset<Row> stores = spark.read().jdbc(url, "stores", new java.util.Properties())%1$s;
          return spark.read().jdbc(url, "sales", new java.util.Properties()).join(stores, "id").count();
        }
      }
      """;
  private static final String HINT = ".hint(\"broadcast\")";

  private static int fixtureRows;
  private static boolean rowsMatch;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(classes = {OnDelta.class, OnIceberg.class, OnHive.class, OnJdbc.class})
  void otherRowsPassAndALostHintFails(Class<?> suite) throws Exception {
    fixtureRows = 3;
    rowsMatch = true;
    run(suite, HINT, "update").assertAllPassed(1);
    assertThat(folder.resolve("report/report.md"))
        .content()
        .contains("Guarded: ")
        .doesNotContain("Not guarded");

    fixtureRows = 40;
    rowsMatch = false;
    run(suite, HINT, "check").assertAllPassed(1);

    assertThat(run(suite, "", "check").onlyFailure().getMessage())
        .containsOnlyOnce("regression: ")
        .containsPattern("regression: Job.java:(6|14): broadcast became sort-merge");
  }

  private Runs run(Class<?> suite, String edit, String mode) throws Exception {
    return UsersCode.job(folder, JOB.formatted(edit))
        .during(() -> Runs.of(Runs.keptIn(folder, mode), suite));
  }

  @Tag("fixture")
  @PlanGuard(code = "com.acme")
  @SparkLocal(
      conf = {
        "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog"
      })
  static class OnDelta {
    @Test
    void job(SparkSession spark) throws Exception {
      enrich(spark, "", "USING delta");
      restock(spark, "");
    }
  }

  @Tag("fixture")
  @PlanGuard(code = "com.acme")
  @SparkLocal(
      conf = {
        "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type=hadoop"
      })
  static class OnIceberg {
    @Test
    void job(SparkSession spark) throws Exception {
      enrich(spark, "lake.shop.", "USING iceberg");
      restock(spark, "lake.shop.");
    }
  }

  @Tag("fixture")
  @PlanGuard(code = "com.acme")
  @SparkLocal(conf = "spark.sql.catalogImplementation=hive")
  static class OnHive {
    @Test
    void job(SparkSession spark) throws Exception {
      enrich(spark, "", "STORED AS TEXTFILE");
    }
  }

  @Tag("fixture")
  @PlanGuard(code = "com.acme")
  @SparkLocal
  static class OnJdbc {
    @Test
    void job(SparkSession spark) throws Exception {
      String url = "jdbc:derby:memory:" + UUID.randomUUID() + ";create=true";
      Dataset<Row> ids = spark.range(0, fixtureRows, 1, 1).toDF();
      ids.write().jdbc(url, "stores", new Properties());
      ids.write().jdbc(url, "sales", new Properties());
      // A cache of the test's own must not bring back the fixture's size.
      spark.read().jdbc(url, "stores", new Properties()).cache().count();

      assertThat(UsersCode.runJob("countStocked", spark, url)).isEqualTo((long) fixtureRows);
    }
  }

  private static void enrich(SparkSession spark, String prefix, String storage) throws Exception {
    String rows = " FROM range(0, " + fixtureRows + ", 1, 1)";
    spark.sql("CREATE TABLE " + prefix + "stores " + storage + " AS SELECT id, 'a' AS name" + rows);
    spark.sql(
        "CREATE TABLE "
            + prefix
            + "sales "
            + storage
            + " AS SELECT "
            + (rowsMatch ? "id" : "id + 1000")
            + " AS id, 5 AS amount"
            + rows);
    spark.sql(
        "CREATE TABLE " + prefix + "enriched (id BIGINT, amount INT, name STRING) " + storage);
    spark.table(prefix + "stores").cache().count();

    UsersCode.runJob("enrich", spark, prefix);

    assertThat(spark.table(prefix + "enriched").collectAsList())
        .hasSize(rowsMatch ? fixtureRows : 0);
  }

  private static void restock(SparkSession spark, String prefix) throws Exception {
    UsersCode.runJob("restock", spark, prefix);

    assertThat(spark.table(prefix + "sales").collectAsList())
        .hasSize(fixtureRows)
        .allMatch(row -> row.getInt(1) == (rowsMatch ? 0 : 5));
  }
}
