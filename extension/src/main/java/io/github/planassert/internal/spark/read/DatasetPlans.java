package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Plan;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Reads the plan of a user's Dataset through a private copy, so that looking changes nothing. */
public final class DatasetPlans {

  private DatasetPlans() {}

  /** The plan before running. */
  public static Plan initial(Dataset<?> dataset) {
    requireBatch(dataset);
    SparkObject copy = copyOf(dataset);
    return read(dataset, copy, Surroundings.of(copy), Plan.Phase.INITIAL);
  }

  /** The plan that a run of a copy ends on. No row reaches the driver. */
  public static Plan afterRunning(Dataset<?> dataset) {
    requireBatch(dataset);
    SparkObject copy = copyOf(dataset);
    Surroundings before = Surroundings.of(copy);
    if (!copy.get("analyzed").is("CommandResult")) {
      SparkObject.module("execution.SQLExecution")
          .run(
              "withNewExecutionId",
              copy,
              Scala.none(),
              Scala.block(() -> copy.get("toRdd").number("count")));
    }
    return read(dataset, copy, before, Plan.Phase.FINAL);
  }

  private static SparkObject copyOf(Dataset<?> dataset) {
    // Not the analyzed plan: planning that of an INSERT would be a second write.
    SparkObject query = Sessions.execution(dataset).get("commandExecuted");
    return Sessions.plan(dataset.sparkSession(), query);
  }

  private static Plan read(
      Dataset<?> dataset, SparkObject copy, Surroundings surroundings, Plan.Phase phase) {
    SparkSession session = dataset.sparkSession();
    // A command's result remembers its physical plan, and the Dataset the query that it ran.
    SparkObject execution =
        copy.get("analyzed").is("CommandResult") ? Sessions.execution(dataset) : copy;
    return new PlanReader(session, Sessions.settings(session), surroundings).read(execution, phase);
  }

  private static void requireBatch(Dataset<?> dataset) {
    Sessions.requireClassic(dataset);
    if (dataset.isStreaming()) {
      throw new IllegalArgumentException(
          "A streaming Dataset has no plan until it runs. Run the stream inside assertThatPlans(spark, () -> ...), which captures the plan of each micro-batch.");
    }
  }
}
