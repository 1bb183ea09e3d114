package io.github.planassert;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.run.Running;
import io.github.planassert.internal.spark.read.DatasetPlans;
import io.github.planassert.plan.Plan;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.annotation.CheckReturnValue;

/**
 * The entry points, for one static import. Apart from baselines they need no {@link SparkLocal}:
 * any classic Dataset will do.
 */
public final class PlanAssertions {
  /** Code that runs queries. */
  @FunctionalInterface
  public interface Block {
    void run() throws Throwable;
  }

  private PlanAssertions() {}

  /**
   * Checks the physical plan that Spark picks before running. No query runs, and the Dataset stays
   * as it was.
   *
   * <pre>{@code
   * assertThatPlan(orders.join(broadcast(countries), "code")).usesBroadcastHashJoin().buildsRight();
   * }</pre>
   */
  @CheckReturnValue
  public static PlanAssert assertThatPlan(Dataset<?> dataset) {
    return assertThatPlan(planOf(dataset));
  }

  /** Checks a plan from {@link #planOf}. */
  @CheckReturnValue
  public static PlanAssert assertThatPlan(Plan plan) {
    return new PlanAssert(requireNonNull(plan, "The plan is null."), null);
  }

  /**
   * Runs a copy of the query, drops its rows, and checks the plan that adaptive execution ended on.
   * The run calls UDFs and fills caches. A write is not run again.
   */
  @CheckReturnValue
  public static PlanAssert assertThatFinalPlan(Dataset<?> dataset) {
    return assertThatPlan(finalPlanOf(dataset));
  }

  /**
   * Runs the block, and checks the initial plan of every query that it ran, writes and
   * micro-batches included. It fails if there was none. What the block throws passes unchanged,
   * checked or not.
   */
  public static PlansAssert assertThatPlans(SparkSession spark, Block block) {
    return PlansAssert.of(spark, block, null);
  }

  /** The plan that {@link #assertThatPlan(Dataset)} looks at, for checks of your own. */
  public static Plan planOf(Dataset<?> dataset) {
    Running.requireToPlan(dataset);
    return DatasetPlans.initial(dataset);
  }

  static Plan finalPlanOf(Dataset<?> dataset) {
    Running.requireToPlan(dataset);
    return DatasetPlans.afterRunning(dataset);
  }
}
