package com.example.warehouse;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustomerTotalsJobTest extends SparkTestBase {
  @Test
  void addsToKnownCustomersAndInsertsNewOnes(@TempDir Path root) {
    String table = root + "/totals";
    spark.sql("SELECT 1L AS customer, 100L AS total").write().format("delta").save(table);

    CustomerTotalsJob.run(spark, fixture("sales"), table);

    assertEquals(List.of("1 114", "2 11"), rowsOf(spark.read().format("delta").load(table)));
  }
}
