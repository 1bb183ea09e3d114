package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.testing.Verdicts.failureOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.JoinAssert;
import io.github.planassert.PlanAssert;
import io.github.planassert.PlansAssert;
import io.github.planassert.ScanAssert;
import io.github.planassert.internal.run.Locations;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.JoinType;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pins one whole failure message of every check. {@code -Dmessages=update} writes them anew. */
class MessagesTest extends Shop {
  private static final String FILE = "messages.txt";

  /** These only turn to other plans or back, and cannot fail. */
  private static final Set<String> NAVIGATION = Set.of("and", "finalPlans", "last");

  @Test
  void everyCheckFailsAsWrittenDown() throws IOException {
    Map<String, Runnable> checks = checks();
    String messages =
        checks.entrySet().stream()
            .map(check -> "== " + check.getKey() + "\n" + failureOf(check.getValue()::run) + "\n")
            .collect(joining("\n"))
            .replaceAll("(\\.java:)\\d+", "$1N");
    if ("update".equals(System.getProperty("messages"))) {
      Files.writeString(Path.of("src/test/resources", FILE), messages);
      return;
    }
    assertThat(messages).isEqualTo(TextFiles.read(Locations.find(FILE, getClass())));

    // BaselinesTest pins the messages of baselines, which name files.
    assertThat(
            Stream.of(PlanAssert.class, JoinAssert.class, ScanAssert.class, PlansAssert.class)
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isBridge())
                .filter(
                    method ->
                        !NAVIGATION.contains(method.getName())
                            && !method.getName().equals("matchesBaseline"))
                .map(method -> method.getDeclaringClass().getSimpleName() + "." + method.getName()))
        .isSubsetOf(checks.keySet());
  }

  private Map<String, Runnable> checks() {
    PlanAssert large = plan("SELECT amount, segment FROM " + LARGE);
    PlanAssert small = plan("SELECT amount, label FROM orders JOIN countries ON country_id = code");
    PlanAssert one = plan("SELECT amount, note FROM orders WHERE abs(amount) > 1");
    PlanAssert pruned =
        plan("SELECT amount FROM orders JOIN calendar ON day = cal_day WHERE kind = 'holiday'");
    PlansAssert job =
        assertThatPlans(
            spark, () -> List.of(2, 3).forEach(n -> spark.range(9).repartition(n).collectAsList()));
    Map<String, Runnable> checks = new LinkedHashMap<>();
    checks.put("PlanAssert.usesBroadcastHashJoin", large::usesBroadcastHashJoin);
    checks.put("PlanAssert.usesSortMergeJoin", small::usesSortMergeJoin);
    checks.put("PlanAssert.usesShuffledHashJoin", small::usesShuffledHashJoin);
    checks.put("PlanAssert.usesBroadcastNestedLoopJoin", small::usesBroadcastNestedLoopJoin);
    checks.put("PlanAssert.usesCartesianProduct", small::usesCartesianProduct);
    checks.put("PlanAssert.join", () -> small.join("orders", "customers"));
    checks.put("PlanAssert.joinOn", () -> small.joinOn("amount"));
    checks.put("PlanAssert.doesNotUse", () -> large.doesNotUse(JoinStrategy.SORT_MERGE));
    checks.put("PlanAssert.hasJoinCount", () -> small.hasJoinCount(0));
    checks.put("PlanAssert.broadcasts", () -> small.broadcasts("orders"));
    checks.put("PlanAssert.doesNotBroadcast", () -> small.doesNotBroadcast("countries"));
    checks.put("PlanAssert.hasNoBroadcastLargerThan", () -> small.hasNoBroadcastLargerThan("1KB"));
    checks.put(
        "PlanAssert.honorsAllHints",
        plan("SELECT /*+ BRODCAST(orders) */ amount FROM orders")::honorsAllHints);
    checks.put("PlanAssert.hasNoShuffle", plan("SELECT DISTINCT amount FROM orders")::hasNoShuffle);
    checks.put("PlanAssert.hasShuffleCount", () -> small.hasShuffleCount(1));
    checks.put("PlanAssert.hasAtMostShuffles", () -> large.hasAtMostShuffles(1));
    checks.put("PlanAssert.shufflesOn", () -> large.shufflesOn("amount"));
    checks.put("PlanAssert.reusesExchange", small::reusesExchange);
    checks.put("PlanAssert.readsFromCache", one::readsFromCache);
    checks.put("PlanAssert.scan", () -> one.scan("order"));
    checks.put("PlanAssert.hasScanCount", () -> small.hasScanCount(1));
    checks.put("PlanAssert.containsOperator", () -> one.containsOperator("Window"));
    checks.put("PlanAssert.doesNotContainOperator", () -> large.doesNotContainOperator("Sort"));
    checks.put(
        "PlanAssert.hasNoHazards",
        plan("SELECT amount, segment FROM orders, customers")::hasNoHazards);
    checks.put(
        "PlanAssert.hasNoHazardsExcept",
        () ->
            plan("SELECT /*+ COALESCE(1) */ amount FROM orders")
                .hasNoHazardsExcept(Hazard.UNKNOWN_SIZE));
    checks.put("JoinAssert.buildsLeft", small.joinOn("code")::buildsLeft);
    checks.put("JoinAssert.buildsRight", large.joinOn("cust_id")::buildsRight);
    checks.put("JoinAssert.builds", () -> small.joinOn("code").builds("orders"));
    checks.put("JoinAssert.uses", () -> small.joinOn("code").uses(JoinStrategy.SORT_MERGE));
    checks.put(
        "JoinAssert.hasJoinType", () -> small.joinOn("code").hasJoinType(JoinType.LEFT_OUTER));
    checks.put("JoinAssert.hasKeys", () -> small.joinOn("code").hasKeys("amount"));
    checks.put("JoinAssert.isChosenByHint", small.joinOn("code")::isChosenByHint);
    checks.put(
        "JoinAssert.isChosenBySize",
        plan("SELECT /*+ MERGE(u) */ amount FROM " + LARGE).joinOn("cust_id")::isChosenBySize);
    checks.put("JoinAssert.hasNoShuffle", large.joinOn("cust_id")::hasNoShuffle);
    checks.put("JoinAssert.hasHeadroom", () -> small.joinOn("code").hasHeadroom(1000));
    checks.put("JoinAssert.handlesSkew", large.joinOn("cust_id")::handlesSkew);
    checks.put("ScanAssert.pushesFilterOn", () -> one.scan("orders").pushesFilterOn("amount"));
    checks.put("ScanAssert.prunesPartitionsOn", () -> one.scan("orders").prunesPartitionsOn("day"));
    checks.put(
        "ScanAssert.prunesDynamicallyOn", () -> small.scan("orders").prunesDynamicallyOn("day"));
    checks.put(
        "ScanAssert.doesNotPruneDynamically", pruned.scan("orders")::doesNotPruneDynamically);
    checks.put("ScanAssert.readsOnly", () -> one.scan("orders").readsOnly("amount"));
    checks.put("ScanAssert.usesBuckets", one.scan("orders")::usesBuckets);
    checks.put("PlansAssert.hasSize", () -> job.hasSize(1));
    checks.put("PlansAssert.reading", () -> job.reading("orders"));
    checks.put("PlansAssert.writingTo", () -> job.writingTo("orders"));
    checks.put("PlansAssert.withJoins", job::withJoins);
    checks.put("PlansAssert.filteredOn", () -> job.filteredOn(plan -> plan.shuffles().isEmpty()));
    checks.put("ScanAssert.readsAtMost", () -> one.scan("orders").readsAtMost("1GB"));
    PlansAssert hazardous = assertThatPlans(spark, () -> spark.table("customers").collectAsList());
    checks.put("PlansAssert.hasNoHazards", hazardous::hasNoHazards);
    checks.put(
        "PlansAssert.hasNoHazardsExcept", () -> hazardous.hasNoHazardsExcept(Hazard.RECOMPUTED));
    checks.put("PlansAssert.calledFrom", () -> job.calledFrom("com.acme"));
    checks.put("PlansAssert.single", job::single);
    checks.put("PlansAssert.plan", () -> job.plan(2));
    checks.put("PlansAssert.allSatisfy", () -> job.allSatisfy(PlanAssert::hasNoShuffle));
    return checks;
  }
}
