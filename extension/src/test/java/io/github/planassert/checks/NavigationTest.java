package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.PlanAssert;
import io.github.planassert.PlanSoftAssertions;
import io.github.planassert.PlansAssert;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class NavigationTest extends Shop {
  @Test
  void descriptionSurvivesNavigation() {
    assertThat(
            failureOf(
                () ->
                    from(LOOKUP)
                        .as("100%% of %s", "revenue")
                        .usesBroadcastHashJoin()
                        .and()
                        .scan("o")
                        .readsOnly("amount")))
        .startsWith("[100% of revenue] Expecting");
    assertThat(
            failureOf(
                () -> from(LOOKUP).usesBroadcastHashJoin().as("lookup").and().hasJoinCount(5)))
        .startsWith("[lookup] ");
  }

  @Test
  void capturedPlansArePickedByPosition() {
    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              spark.sql("SELECT * FROM VALUES 1 AS one").collectAsList();
              spark.sql("SELECT * FROM VALUES 2 AS two").collectAsList();
            });

    plans.hasSize(2).plan(0).scan("one");
    plans.last().scan("two");
    plans.reading("two").single().scan("two");
    plans.allSatisfy(PlanAssert::hasNoShuffle);
    assertFails(() -> plans.hasSize(3), "found 2");
    assertFails(() -> plans.plan(2), "0 to 1.");
    assertFails(() -> plans.plan(-1), "0 to 1.");
    assertFails(
        () -> plans.as("job").allSatisfy(plan -> plan.scan("one")),
        "[job, plan 1 of 0 to 1: reads two");
  }

  @Test
  void percentSignsStayText() {
    assertFails(
        () ->
            from("orders WHERE concat(note, '%s %d %n') = 'x'")
                .scan("orders")
                .pushesFilterOn("note"),
        "%s %d %n");
  }

  @Test
  void softAssertionsCollectAcrossNavigation() {
    PlanSoftAssertions softly = new PlanSoftAssertions();
    Dataset<Row> query = spark.sql("SELECT * FROM " + LOOKUP);

    softly
        .assertThatPlan(query)
        .as("soft")
        .usesBroadcastHashJoin()
        .buildsLeft()
        .builds("nowhere")
        .and()
        .scan("o")
        .readsOnly("amount")
        .and()
        .hasJoinCount(1);
    assertThat(softly.wasSuccess()).isTrue();
    softly
        .assertThatPlan(query)
        .usesSortMergeJoin()
        .buildsLeft()
        .hasKeys("x")
        .and()
        .scan("nowhere")
        .usesBuckets()
        .and()
        .hasJoinCount(7);
    softly
        .assertThatPlans(spark, () -> {})
        .withJoins()
        .single()
        .hasNoShuffle()
        .usesSortMergeJoin()
        .buildsLeft();
    softly.assertThat(1).isEqualTo(2);

    assertThat(softly.assertionErrorsCollected())
        .map(Throwable::getMessage)
        .satisfiesExactly(
            message -> assertThat(message).contains("[soft]", "build its left side"),
            message -> assertThat(message).contains("reads nowhere"),
            message -> assertThat(message).contains("[soft]", "read only amount"),
            message -> assertThat(message).contains("a sort-merge join"),
            message -> assertThat(message).contains("reads nowhere"),
            message -> assertThat(message).contains("7 joins"),
            message -> assertThat(message).contains("ran no query"),
            message -> assertThat(message).contains("expected: 2"));
    assertThatThrownBy(softly::assertAll).isInstanceOf(AssertionError.class);
    assertFails(
        () ->
            PlanSoftAssertions.assertSoftly(
                soft -> soft.assertThatFinalPlan(spark.range(3)).readsFromCache()),
        "cache");
  }

  @Test
  void theModelServesAUsersOwnChecks() {
    Plan plan = planOf(spark.sql("SELECT * FROM " + LOOKUP));

    assertThat(plan.joins())
        .singleElement()
        .satisfies(join -> assertThat(join.right().size().bytes()).isEqualTo(40 * 1024));
    assertThat(plan.scans()).map(Scan::name).containsExactly("orders", "countries");
    assertThat(plan.toString())
        .startsWith(
            "BroadcastHashJoin INNER building right on orders.country_id = countries.code\n");
    assertThatPlan(plan).broadcasts("c");
  }
}
