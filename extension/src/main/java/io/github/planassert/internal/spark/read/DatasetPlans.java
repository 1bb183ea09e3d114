package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Tables;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.sizes.FileSizes;
import io.github.planassert.internal.spark.sizes.SizeRules;
import io.github.planassert.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Reads the plan of a user's Dataset through a private copy, so that looking changes nothing. */
public final class DatasetPlans {
  private record Remembered(List<Object> inputs, Plan plan) {}

  private static final Map<Dataset<?>, Remembered> INITIAL_PLANS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private DatasetPlans() {}

  /** The plan before running. It is made again only if something that it depends on has changed. */
  public static Plan initial(Dataset<?> dataset) {
    requireBatch(dataset);
    Remembered last = INITIAL_PLANS.get(dataset);
    if (last != null && last.inputs().equals(inputsOfPlanning(dataset))) {
      return last.plan();
    }
    SparkObject copy = copyOf(dataset);
    Plan plan = read(dataset, copy, Surroundings.of(copy), Plan.Phase.INITIAL);
    INITIAL_PLANS.put(dataset, new Remembered(inputsOfPlanning(dataset), plan));
    return plan;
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

  private static List<Object> inputsOfPlanning(Dataset<?> dataset) {
    SparkSession session = dataset.sparkSession();
    SparkObject experimental = SparkObject.of(session).get("experimental");
    return List.of(
        Sessions.settings(session),
        SizeRules.declaredIn(session),
        Sessions.caches(session).stream()
            .map(cache -> System.identityHashCode(cache.value()))
            .toList(),
        experimental.get("extraOptimizations").value(),
        experimental.get("extraStrategies").value(),
        // Any statement or job since can have changed a table, or filled a cache.
        Sessions.nextExecutionId(),
        SparkObject.of(session.sparkContext()).get("dagScheduler").number("numTotalJobs"),
        Trees.allLeaves(Sessions.execution(dataset).get("commandExecuted")).stream()
            .map(DatasetPlans::stateOf)
            .toList());
  }

  /** Listed files change only with a refresh. Any other source can change unseen. */
  private static Object stateOf(SparkObject leaf) {
    if (Tables.of(leaf).isEmpty()) {
      return "";
    }
    SparkObject index =
        leaf.is("LogicalRelation") ? leaf.get("relation").probe("location").orElse(leaf) : leaf;
    if (index.is("CatalogFileIndex")) {
      return FileSizes.bytes(index, List.of());
    }
    return index.is("InMemoryFileIndex") ? index.number("sizeInBytes") : new Object();
  }

  private static void requireBatch(Dataset<?> dataset) {
    Sessions.requireClassic(dataset);
    if (dataset.isStreaming()) {
      throw new IllegalArgumentException(
          "A streaming Dataset has no plan until it runs. Run the stream inside assertThatPlans(spark, () -> ...), which captures the plan of each micro-batch.");
    }
  }
}
