package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanAssert;
import io.github.planassert.Sizes;
import io.github.planassert.plan.Hazard;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkChecksTest extends Shop {
  private static final String SELF_JOIN = "customers a JOIN customers b ON a.cust_id = b.cust_id";

  @Test
  void shuffleCounts() {
    from(LOOKUP)
        .hasNoShuffle()
        .hasAtMostShuffles(0)
        .hasAtMostShuffles(3)
        .join("o", "c")
        .hasNoShuffle();
    from(LARGE).hasShuffleCount(2).hasAtMostShuffles(2);

    assertFails(
        from(LARGE)::hasNoShuffle,
        "no shuffle",
        "shuffle by customer_id of orders is needed by the join",
        "over the broadcast threshold");
    assertFails(() -> from(LARGE).hasAtMostShuffles(1), "at most 1 shuffle, but the plan has 2");
    assertFails(() -> from(LARGE).hasShuffleCount(3), "no other operator needs");
    assertFails(
        () -> from(LOOKUP).hasShuffleCount(2),
        "broadcast hash join of orders with countries needs no shuffle");
    assertFails(
        () -> from("debits JOIN credits USING (account)").hasShuffleCount(1),
        "already partitioned");
    assertFails(from(LARGE).join("o", "u")::hasNoShuffle, "it has 2");
    assertFails(
        from("orders ORDER BY amount")::hasNoShuffle,
        "range of amount",
        "Sort",
        "sortWithinPartitions");
    assertFails(
        plan("SELECT note, sum(amount) FROM orders GROUP BY note")::hasNoShuffle,
        "HashAggregate",
        "already bucketed");
    assertFails(
        hinted("REPARTITION(7)", "orders")::hasNoShuffle,
        "round robin",
        "removing that repartition");
    assertFails(
        from("debits JOIN refunds USING (account)")::hasNoShuffle, "a cast hashes differently");
  }

  @Test
  void shuffleKeysAreExact() {
    PlanAssert plan = plan("SELECT note AS text, day, count(*) FROM orders GROUP BY 1, 2");

    plan.shufflesOn("day", "note");
    assertFails(() -> plan.shufflesOn("note"), "exactly those keys", "note, day");
    assertFails(() -> plan.shufflesOn("note", "day", "amount"));
    assertFails(() -> from(LOOKUP).shufflesOn("code"), "needs no shuffle");
    assertFails(
        () -> from("orders DISTRIBUTE BY note, int(rand() * 9)").shufflesOn("note"),
        "exactly those keys");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void reusedWorkCountsOnce(boolean adaptive) {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    String sameSubquery =
        "orders WHERE amount > (SELECT max(code) FROM countries) AND order_id > (SELECT max(code) FROM countries)";

    from(SELF_JOIN)
        .reusesExchange()
        .hasShuffleCount(1)
        .hasScanCount(1)
        .hasScanCount("a", 1)
        .hasScanCount("b", 1)
        .join("a", "b");
    from(sameSubquery).hasScanCount("countries", 1).hasShuffleCount(1);
    assertFails(
        () -> from(SELF_JOIN).hasScanCount("customers", 2),
        "reuses the shuffle by cust_id of customers");
    assertFails(() -> from(SELF_JOIN).hasScanCount("b", 0));
    assertFails(from(LARGE)::reusesExchange, "nothing to reuse");
    assertFails(
        plan("SELECT a.joined, b.segment FROM " + SELF_JOIN)::reusesExchange,
        "the columns that they read");
    assertFails(from(SELF_JOIN + " WHERE a.segment = 1")::reusesExchange, "their filters");
    assertFails(
        from("customers a JOIN customers b ON a.segment = b.address.zip")::reusesExchange,
        "kind or keys");
    spark.conf().set("spark.sql.exchange.reuse", false);
    from(SELF_JOIN).hasShuffleCount(2);
    assertFails(() -> from(SELF_JOIN).hasScanCount(1), "exchange.reuse is false");
  }

  @Test
  void caches() {
    Dataset<Row> joined = spark.sql("SELECT * FROM " + LARGE);
    assertFails(assertThatPlan(joined)::readsFromCache, "nothing is cached");

    joined.cache();
    assertThatPlan(joined.select("amount"))
        .readsFromCache()
        .hasShuffleCount(2)
        .hasScanCount("orders", 1);

    joined.count();

    assertThatPlan(joined.select("amount"))
        .readsFromCache()
        .hasNoShuffle()
        .hasJoinCount(0)
        .hasScanCount("orders", 0);
    assertFails(from(LOOKUP)::readsFromCache, "no part of this one does");
    assertFails(assertThatPlan(joined)::usesSortMergeJoin, "read from a cache");
  }

  @Test
  void operators() {
    PlanAssert plan = from(LARGE);

    plan.containsOperator("Sort")
        .containsOperator("Exchange")
        .containsOperator("SortMergeJoinExec")
        .doesNotContainOperator("Window")
        .doesNotContainOperator("BroadcastExchange");
    assertFails(() -> plan.containsOperator("Window"), "the plan has none", "SortMergeJoin");
    assertFails(() -> plan.doesNotContainOperator("Sort"), "for the SortMergeJoin above it");
    assertFails(() -> plan.doesNotContainOperator("Exchange"), "is needed by the join");
    assertFails(() -> plan.doesNotContainOperator("SortMergeJoin"), "over the broadcast threshold");
    assertFails(() -> plan.doesNotContainOperator("FileSourceScan"), "over orders");
    for (String unknown : List.of("Windo", "window", "", "Shuffle")) {
      assertFails(() -> plan.doesNotContainOperator(unknown), "no operator of that name");
    }
    for (String wrapper :
        List.of("ReusedExchange", "WholeStageCodegen", "ShuffleQueryStage", "AQEShuffleRead")) {
      assertCannotTell(() -> plan.doesNotContainOperator(wrapper), "wrapper");
    }
  }

  @Test
  void aCheckpointHidesWorkFromCountsAndNegativeChecks() {
    Dataset<Row> cut = Sizes.assume(spark.sql("SELECT * FROM " + LARGE), "1TB");
    PlanAssert checkpointed =
        assertThatPlan(spark.table("countries").localCheckpoint(false).as("c"));

    assertCannotTell(checkpointed::hasNoShuffle, "checkpoint");
    assertCannotTell(() -> checkpointed.hasAtMostShuffles(9));
    assertCannotTell(() -> checkpointed.hasJoinCount(0));
    assertCannotTell(() -> checkpointed.hasScanCount(1));
    assertCannotTell(() -> checkpointed.doesNotUse(SORT_MERGE));
    assertCannotTell(() -> checkpointed.doesNotBroadcast("c"));
    assertCannotTell(() -> checkpointed.hasNoBroadcastLargerThan("1MB"));
    assertCannotTell(() -> checkpointed.doesNotContainOperator("Sort"));
    assertCannotTell(checkpointed::honorsAllHints);
    assertCannotTell(checkpointed::hasNoHazards);
    assertCannotTell(checkpointed::matchesBaseline);
    assertFails(checkpointed::usesSortMergeJoin, "checkpoint");
    checkpointed.containsOperator("RDDScan");
    assertThatPlan(cut).hasShuffleCount(2);
  }

  @Test
  void failuresSayWhatWasExpectedAndMarkWhatIsInTheWay() {
    PlanAssert plan = from(LARGE + " JOIN countries c ON o.country_id = c.code");

    assertFails(() -> plan.containsOperator("Window"), "Expecting an operator Window");
    assertFails(
        () -> plan.doesNotContainOperator("BroadcastExchange"),
        "Expecting no operator",
        "for the BroadcastHashJoin above it");
    assertFails(() -> plan.hasScanCount("c", 2), "Expecting 2 scans of c,", "it scans countries");
    assertFails(
        () -> from("orders, customers").hasNoHazardsExcept(Hazard.SINGLE_TASK),
        "Expecting no hazards except SINGLE_TASK,");
    assertFails(
        () ->
            plan("SELECT rank() OVER (PARTITION BY note ORDER BY day) FROM orders")
                .doesNotContainOperator("Sort"),
        "for the Window above it");
    assertThat(failureOf(() -> plan.hasScanCount(1))).doesNotContain("reuse");
    assertThat(failureOf(() -> plan.hasJoinCount(1))).doesNotContain("run as joins");
    assertMarksOnly("SortMergeJoin", failureOf(() -> plan.hasJoinCount(SORT_MERGE, 0)));
    assertMarksOnly("BroadcastHashJoin", failureOf(() -> plan.hasJoinCount(SORT_MERGE, 2)));
  }

  @Test
  void skewHandlingNeedsAFinalPlan() {
    assertFails(from(LARGE).usesSortMergeJoin()::handlesSkew, "assertThatFinalPlan");
  }

  private static void assertMarksOnly(String operator, String message) {
    assertThat(message.lines().filter(line -> line.endsWith("here")))
        .singleElement()
        .asString()
        .contains(operator);
  }
}
