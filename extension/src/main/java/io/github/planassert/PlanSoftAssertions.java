package io.github.planassert;

import static java.util.Objects.requireNonNull;

import io.github.planassert.plan.Plan;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.annotation.CheckReturnValue;
import org.assertj.core.api.AbstractSoftAssertions;
import org.assertj.core.api.SoftAssertionsProvider;
import org.assertj.core.api.StandardSoftAssertionsProvider;

/**
 * Collects the failures of plan assertions and of AssertJ's own, across navigation. After a
 * selection that fails, the checks on it are skipped until {@code and()}.
 *
 * <pre>{@code
 * PlanSoftAssertions.assertSoftly(softly -> {
 *   softly.assertThatPlan(revenue).usesBroadcastHashJoin().buildsRight();
 *   softly.assertThatPlan(revenue).scan("orders").prunesPartitionsOn("day");
 * });
 * }</pre>
 */
public class PlanSoftAssertions extends AbstractSoftAssertions
    implements StandardSoftAssertionsProvider {
  /** Runs the assertions, then fails with all that failed. */
  public static void assertSoftly(Consumer<PlanSoftAssertions> assertions) {
    SoftAssertionsProvider.assertSoftly(PlanSoftAssertions.class, assertions);
  }

  /** See {@link PlanAssertions#assertThatPlan(Dataset)}. */
  @CheckReturnValue
  public PlanAssert assertThatPlan(Dataset<?> dataset) {
    return assertThatPlan(PlanAssertions.planOf(dataset));
  }

  /** See {@link PlanAssertions#assertThatPlan(Plan)}. */
  @CheckReturnValue
  public PlanAssert assertThatPlan(Plan plan) {
    return new PlanAssert(requireNonNull(plan, "The plan is null."), this);
  }

  /** See {@link PlanAssertions#assertThatFinalPlan}. */
  @CheckReturnValue
  public PlanAssert assertThatFinalPlan(Dataset<?> dataset) {
    return assertThatPlan(PlanAssertions.finalPlanOf(dataset));
  }

  /** See {@link PlanAssertions#assertThatPlans}. */
  public PlansAssert assertThatPlans(SparkSession spark, PlanAssertions.Block block) {
    return PlansAssert.of(spark, block, this);
  }
}
