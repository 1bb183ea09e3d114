package com.acme;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class StreamSuite {
  @Test
  void alertsOnEachBatch(@TempDir Path root) throws Exception {
    SparkSession spark = Sparks.builder().getOrCreate().newSession();
    spark.sql("SELECT 7L meter, 5L most").write().parquet(root + "/limits");
    Files.writeString(
        Files.createDirectory(root.resolve("incoming")).resolve("monday.json"),
        "{\"meter\": 7, \"value\": 9}");
    Files.writeString(root.resolve("incoming/tuesday.json"), "{\"meter\": 7, \"value\": 8}");

    Alerts.start(spark, root.toString()).awaitTermination();

    assertEquals(2, spark.read().parquet(root + "/alerts").count());
  }
}
