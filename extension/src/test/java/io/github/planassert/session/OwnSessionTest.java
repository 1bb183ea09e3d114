package io.github.planassert.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.testing.Jvms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Date;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a suite that makes its own Spark gets from a plugin whose flags have not arrived. */
class OwnSessionTest {
  private static final String TASKS = "spark.databricks.delta.snapshotPartitions";

  @Test
  void sparkStartsWithDefaultsThatItsOwnSettingsOverride(@TempDir Path folder) throws Exception {
    Path resources = Files.createDirectories(folder.resolve("resources/planassert-plugin"));
    Files.writeString(resources.resolve("planassert.properties"), "planassert.fast=true");

    Jvms.Outcome outcome =
        Jvms.runTests(folder, Suite.class, "-Xbootclasspath/a:" + resources.getParent());

    assertThat(outcome.output()).contains("passed 1");
  }

  @Tag("fixture")
  static class Suite {
    @Test
    void twoSessions() throws IOException {
      assertThat(new SparkConf().contains(TASKS)).isFalse();
      try (SparkSession spark = builder().getOrCreate()) {
        assertThat(spark.sql("SELECT DATE '2026-01-02'").first().get(0))
            .isEqualTo(Date.valueOf("2026-01-02"));
        assertThat(spark.conf().get(TASKS)).isEqualTo("1");
        assertThat(fileSystemOf(spark)).isEqualTo("TestFileSystem");
      }
      try (SparkSession spark =
          builder()
              .config(TASKS, 7)
              .config("spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.LocalFileSystem")
              .getOrCreate()) {
        assertThat(spark.conf().get(TASKS)).isEqualTo("7");
        assertThat(fileSystemOf(spark)).isEqualTo("LocalFileSystem");
      }
    }

    private static SparkSession.Builder builder() {
      return SparkSession.builder()
          .master("local[1]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1");
    }

    private static String fileSystemOf(SparkSession spark) throws IOException {
      return FileSystem.getFileSystemClass("file", spark.sparkContext().hadoopConfiguration())
          .getSimpleName();
    }
  }
}
