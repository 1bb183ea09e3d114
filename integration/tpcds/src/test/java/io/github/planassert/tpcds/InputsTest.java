package io.github.planassert.tpcds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.SparkLocal;
import io.github.planassert.tpcds.inputs.TpcDsTables;
import java.io.File;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Writes the snapshot that the other tests and the benchmarks read. */
@SparkLocal(
    conf = {
      "spark.sql.readSideCharPadding=false",
      "spark.sql.legacy.noCharPaddingInPredicate=true",
      "spark.sql.cbo.enabled=true",
      "spark.sql.cbo.planStats.enabled=true",
      "spark.sql.cbo.joinReorder.enabled=true"
    })
@Order(1)
class InputsTest {
  @Test
  void exportsTheSizesOfAllTables(SparkSession spark) throws Exception {
    TpcDs.writeInputs(spark);

    JsonNode tables = new ObjectMapper().readTree(new File(TpcDsTables.SNAPSHOT)).get("tables");
    assertThat(tables).hasSize(24);
    assertThat(tables.at("/store_sales/rows").asLong()).isGreaterThan(280_000_000);
  }
}
