package io.github.planassert.benchmarks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.tpcds.inputs.TpcDsQueries;
import io.github.planassert.tpcds.inputs.TpcDsTables;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Writes each TPC-DS query's baseline and its explain text, to compare Spark versions with. */
@TpcDsTables
class Snapshots {
  @Test
  void write(SparkSession spark) {
    TpcDsQueries.all()
        .forEach(
            (name, sql) -> {
              Dataset<Row> query = spark.sql(sql);
              assertThatPlan(query).matchesBaseline(name);
              String explain =
                  Sessions.execution(query)
                      .string("executedPlan")
                      .replaceAll("#\\d+L?|(plan_)?id=#?\\d*|Location: [^\\]]*(]|\\.\\.\\.)", "");
              TextFiles.write(
                  Path.of(
                      requireNonNull(System.getProperty("planassert.baselineDir")),
                      "explain",
                      name + ".txt"),
                  explain);
            });
  }
}
