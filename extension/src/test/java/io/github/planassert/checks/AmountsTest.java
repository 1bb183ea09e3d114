package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;

import io.github.planassert.PlanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@SparkLocal
class AmountsTest {
  private static PlanAssert lookup(SparkSession spark) {
    return assertThatPlan(spark.range(1000).as("facts").join(spark.range(10).as("codes"), "id"));
  }

  @Test
  void aStrategyNeedsNoSizeButAnAmountDoes(SparkSession spark) {
    lookup(spark).usesBroadcastHashJoin().buildsRight();
    assertCannotTell(
        () -> lookup(spark).usesBroadcastHashJoin().hasHeadroom(2),
        "codes has none",
        "size = \"actual\"");
    assertCannotTell(() -> lookup(spark).hasNoBroadcastLargerThan("1MB"), "codes has none");
  }

  @Test
  @TableSize(table = "*", size = "actual")
  void theDataCanBeDeclaredReal(SparkSession spark) {
    lookup(spark).hasNoBroadcastLargerThan("80").usesBroadcastHashJoin().hasHeadroom(1000);
    assertFails(() -> lookup(spark).hasNoBroadcastLargerThan("79"), "the plan broadcasts codes");
  }

  @Test
  @TableSize(table = "*", size = "actual")
  @TableSize(table = "codes", size = "1TB")
  void aNamedSizeBeatsTheStar(SparkSession spark) {
    lookup(spark).usesBroadcastHashJoin().buildsLeft().hasHeadroom(2);
  }

  @Test
  @TableSize(table = "facts", size = "2TB")
  @TableSize(table = "codes", size = "4GB")
  void theDriverLimitsABroadcast(SparkSession spark) {
    assertFails(
        assertThatPlan(
                spark.range(9).as("facts").join(spark.range(9).as("codes").hint("broadcast"), "id"))
            ::hasNoHazards,
        "a broadcast fails at 1.0 GiB");
  }

  @Test
  @TableSize(table = "facts", size = "2TB")
  @TableSize(table = "codes", size = "600MB", rows = 1_024_000_000)
  void soDoesTheNumberOfRows(SparkSession spark) {
    assertFails(
        assertThatPlan(
                spark.range(9).as("facts").join(spark.range(9).as("codes").hint("broadcast"), "id"))
            ::hasNoHazards,
        "fails at 300.0 MiB of these rows");
  }
}
