package io.github.planassert.internal.spark.snapshot;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSizes;
import java.io.IOException;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The releases of formats 1 and 2 have each exported the same catalog into {@code formats}. */
class ReleasedFilesTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void nothingOfThemIsLost(int format) throws IOException {
    ObjectNode written =
        (ObjectNode)
            JSON.readTree(getClass().getResourceAsStream("/formats/sizes-" + format + ".json"));

    Snapshot read = SizesFile.parse("sizes.json", written.toString());

    assertThat(JSON.readTree(SnapshotText.print(read)))
        .isEqualTo(written.put("format", SizesFile.FORMAT));
  }

  @Nested
  @SparkLocal(autoBroadcastJoinThreshold = "20KB")
  @TableSizes("formats/sizes-1.json")
  class TheFirst {
    @Test
    void givesSizes(SparkSession spark) {
      spark.sql("CREATE DATABASE sales");
      spark.sql("CREATE TABLE sales.orders (id BIGINT, country INT, day DATE) USING parquet");
      spark.sql("CREATE TABLE sales.items (id BIGINT, code STRING) USING parquet");
      spark.sql("CREATE TABLE countries (country INT, name STRING) USING parquet");

      assertThatPlan(spark.sql("SELECT * FROM sales.orders JOIN sales.items USING (id)"))
          .usesSortMergeJoin();
      assertThatPlan(spark.sql("SELECT * FROM sales.orders JOIN countries USING (country)"))
          .broadcasts("countries");
    }
  }

  @Nested
  @SparkLocal(catalog = "formats/sizes-2.json")
  class TheSecond {
    @Test
    void givesTablesViewsAndSettings(SparkSession spark) {
      assertThatPlan(spark.sql("SELECT * FROM sales.orders JOIN sales.items USING (id)"))
          .hasShuffleCount(1)
          .usesSortMergeJoin();
      assertThatPlan(spark.sql("SELECT * FROM sales.first_day JOIN sales.items USING (id)"))
          .broadcasts("orders");
    }
  }
}
