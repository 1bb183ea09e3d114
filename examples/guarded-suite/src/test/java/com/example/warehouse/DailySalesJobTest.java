package com.example.warehouse;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DailySalesJobTest extends SparkTestBase {
  @Test
  void addsUpOneDay(@TempDir Path root) {
    fixture("sales").write().partitionBy("day").parquet(root + "/sales");
    fixture("stores").write().parquet(root + "/stores");

    DailySalesJob.run(spark, root.toString(), "2026-01-01");

    assertEquals(
        List.of("north tea 12", "south jam 4"),
        rowsOf(spark.read().parquet(root + "/revenue").select("region", "product", "revenue")));
  }
}
