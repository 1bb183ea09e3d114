package com.example.retail;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** The same check passes on fixtures and fails at production size. */
@SparkLocal(setup = "schema.sql")
class ProductionSizeTest {
  private static final String QUERY = "SELECT * FROM orders JOIN stores USING (store_id)";

  @Test
  void passesOnFixtures(SparkSession spark) {
    assertThatPlan(spark.sql(QUERY)).usesBroadcastHashJoin();
  }

  @Test
  @TableSizes("sizes.json")
  void failsAtProductionSize(SparkSession spark) throws IOException {
    Throwable failure =
        catchThrowable(() -> assertThatPlan(spark.sql(QUERY)).usesBroadcastHashJoin());

    assertThat(failure).hasMessageContaining("stores is estimated at 60.0 MiB (declared)");
    assertThat(Files.readString(Path.of("../README.md"))).contains(failure.getMessage());
    System.out.println(
        "\nThis check passes on fixtures, and at production size says:\n\n"
            + failure.getMessage()
            + "\n");
  }
}
