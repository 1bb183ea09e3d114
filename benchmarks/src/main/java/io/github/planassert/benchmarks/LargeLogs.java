package io.github.planassert.benchmarks;

import static org.apache.spark.sql.functions.max;

import io.github.planassert.Sizes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times the reading of a gibibyte of event log in a small heap, from the start of its JVM to the
 * end.
 */
public final class LargeLogs {
  private static final long BYTES = 1L << 30;

  private LargeLogs() {}

  /** Takes a folder to work in. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path work = Path.of(arguments[0]).toAbsolutePath();
    measure(
        "many tasks",
        work.resolve("tasks"),
        spark -> spark.table("t0").repartition(3000).collectAsList());
    measure(
        "large plans",
        work.resolve("plans"),
        spark -> {
          Dataset<Row> joined = spark.table("t0");
          for (int i = 1; i < 12; i++) {
            joined =
                joined.join(
                    spark
                        .table("t" + i)
                        .filter("day > 0")
                        .groupBy("id")
                        .agg(max("day").as("day" + i)),
                    "id");
          }
          joined.collectAsList();
        });
  }

  /** The log is that of one real run, repeated. */
  private static void measure(String name, Path folder, Consumer<SparkSession> job)
      throws IOException, InterruptedException {
    Path logs = Files.createDirectories(folder.resolve("logs"));
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.log.level", "ERROR")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
            .config("spark.eventLog.enabled", "true")
            .config("spark.eventLog.compress", "false")
            .config("spark.eventLog.rolling.enabled", "false")
            .config("spark.eventLog.dir", logs.toString())
            .getOrCreate();
    for (int i = 0; i < 12; i++) {
      spark.sql(
          "CREATE TABLE t"
              + i
              + " USING parquet PARTITIONED BY (day) AS SELECT id, id % 3 day FROM range(0, 9000, 1, 1)");
    }
    job.accept(spark);
    String id = spark.sparkContext().applicationId();
    spark.stop();
    byte[] run = Files.readAllBytes(logs.resolve(id));

    Path large = folder.resolve("large");
    try (OutputStream out = Files.newOutputStream(large)) {
      for (long written = 0; written < BYTES; written += run.length) {
        out.write(run);
      }
    }
    long start = System.nanoTime();
    int exitCode =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Sizes.class.getName(),
                "--from-logs",
                folder.resolve("sizes.json").toString(),
                large.toString())
            .inheritIO()
            .start()
            .waitFor();
    if (exitCode != 0) {
      throw new IllegalStateException("Reading the log of " + name + " failed.");
    }
    System.out.printf(
        Locale.ROOT, "1 GiB of %s: %.1f s%n", name, (System.nanoTime() - start) / 1e9);
    Files.delete(large);
  }
}
