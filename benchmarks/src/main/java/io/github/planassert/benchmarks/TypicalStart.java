package io.github.planassert.benchmarks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** What any test does first, from which {@code benchmarks/record-classes} lists classes. */
@SparkLocal
class TypicalStart {
  @Test
  void plansAndThenRuns(SparkSession spark) {
    Dataset<Row> names =
        spark.createDataFrame(
            List.of(RowFactory.create(1L, "one")), StructType.fromDDL("id BIGINT, name STRING"));
    Dataset<Row> counts = spark.range(9).join(names, "id").groupBy("name").count();
    assertThatPlan(counts).hasShuffleCount(1);

    // The script splits the list where this class is loaded.
    record EndOfPlanning(Dataset<Row> query) {}
    assertThat(new EndOfPlanning(counts).query().collectAsList()).hasSize(1);

    for (int job = 1; job <= 3; job++) {
      JobOnTables.run(spark, job, System.getProperty("format", "parquet"));
    }
  }
}
