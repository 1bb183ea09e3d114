package io.github.planassert;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.testing.Runs;
import io.github.planassert.testing.UsersCode;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The guard on each Spark and JUnit of the matrix. {@code integration/guard} has its other tests.
 */
class GuardTest {
  private static final String JOB =
      """
      package com.acme;
      import org.apache.spark.sql.*;
      public class Job {
        public static Dataset<Row> run(SparkSession spark, String root) {
          Dataset<Row> stores = spark.read().parquet(root + "/stores")%s;
          Dataset<Row> joined = spark.read().parquet(root + "/sales").join(stores, "id").cache();
          joined.write().parquet(root + "/out");
          return joined.groupBy("id").count();
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void aLostHintFailsWithTheLineOfItsJoin() throws Exception {
    run(".hint(\"broadcast\")", "update").assertAllPassed(2);
    run(".filter(\"id IS NOT NULL\").hint(\"broadcast\")", "check").assertAllPassed(2);

    assertThat(run("", "check").failures().values())
        .hasSize(2)
        .allSatisfy(
            failure ->
                assertThat(failure.getMessage())
                    .containsOnlyOnce("regression: ")
                    .containsPattern("regression: .*broadcast became sort-merge.*, at Job.java:6"));
  }

  @Tag("fixture")
  @PlanGuard(code = "com.acme")
  static class OwnSession {
    @Test
    void onItsOwn(@TempDir Path root) throws Exception {
      try (SparkSession spark =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.ui.enabled", false)
              .config("spark.sql.shuffle.partitions", 2)
              .getOrCreate()) {
        runJob(spark, root);
      }
    }
  }

  @Tag("fixture")
  @SparkLocal
  @PlanGuard(code = "com.acme")
  static class OurSession {
    @Test
    void onOurs(SparkSession spark, @TempDir Path root) throws Exception {
      runJob(spark, root);
    }
  }

  private static void runJob(SparkSession spark, Path root) throws Exception {
    spark.range(3).write().parquet(root + "/stores");
    spark.range(9).write().parquet(root + "/sales");
    // Neither the test's cache nor the job's may bring back the fixture's size.
    spark.read().parquet(root + "/stores").cache().count();
    Object counts = UsersCode.runJob("run", spark, root.toString());
    assertThat(((Dataset<?>) counts).count()).isEqualTo(3);
  }

  private Runs run(String edit, String mode) throws Exception {
    return UsersCode.job(folder, JOB.formatted(edit))
        .during(() -> Runs.of(Runs.keptIn(folder, mode), OurSession.class, OwnSession.class));
  }
}
