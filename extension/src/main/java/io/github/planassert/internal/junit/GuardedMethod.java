package io.github.planassert.internal.junit;

import io.github.planassert.internal.baseline.Baseline;
import io.github.planassert.internal.baseline.BaselineName;
import io.github.planassert.internal.baseline.Subject;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.hazard.Hazards;
import io.github.planassert.internal.report.Entry;
import io.github.planassert.internal.report.GuardedTest;
import io.github.planassert.internal.spark.guard.GuardedQueries;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.opentest4j.AssertionFailedError;

/** The guarded plans of all the runs of one test method, which share a baseline. */
final class GuardedMethod {
  private final BaselineName name;
  private final BaselineRun run;
  private final Map<Hazard, Map<String, Entry.Item>> hazards = new EnumMap<>(Hazard.class);
  private final SortedSet<String> assumedTables = new TreeSet<>();
  private final SortedSet<String> unplanned = new TreeSet<>();
  private Baseline found = new Baseline(Baseline.FORMAT, List.of());
  private boolean done;

  GuardedMethod(CurrentTest.Identity identity, BaselineRun run) {
    name = new BaselineName(identity.className(), identity.method(), "guard");
    this.run = run;
  }

  /**
   * Lists the queries of a class's {@code @BeforeAll}, constructor or {@code @AfterAll}, which
   * belong to no baseline.
   */
  static void outsideTests(GuardedQueries.Outcome outcome, Class<?> testClass, BaselineRun run) {
    List<String> queries =
        Stream.concat(
                outcome.jobs().stream()
                    .flatMap(List::stream)
                    .map(
                        plan ->
                            "a query"
                                + plan.location()
                                    .or(
                                        () ->
                                            plan.nodes().stream()
                                                .flatMap(node -> node.location().stream())
                                                .findFirst())
                                    .map(place -> " at " + place)
                                    .orElse("")
                                + ": it ran outside any test"),
                outcome.unplanned().stream())
            .distinct()
            .toList();
    run.recordGuarded(new GuardedTest(testClass.getName(), "", 0, List.of(), List.of(), queries));
  }

  /**
   * A run that failed or was aborted may have skipped queries, so the method then has no verdict.
   */
  synchronized void add(GuardedQueries.Outcome outcome, boolean failed) {
    done |= failed;
    if (done) {
      return;
    }
    Map<Plan, List<Finding>> findings = new LinkedHashMap<>();
    for (List<Plan> job : outcome.jobs()) {
      Hazards ofJob = new Hazards(job);
      job.forEach(plan -> findings.put(plan, ofJob.of(plan)));
    }
    findings.values().stream()
        .flatMap(List::stream)
        .forEach(
            finding ->
                hazards
                    .computeIfAbsent(finding.hazard(), unused -> new TreeMap<>())
                    .computeIfAbsent(finding.toString(), unused -> Entry.Item.of(finding)));
    Baseline own =
        new Subject(
                List.copyOf(findings.keySet()),
                plan -> findings.getOrDefault(plan, List.of()),
                Stream.concat(
                        outcome.rddShuffles().stream(),
                        outcome.unplanned().stream().limit(1).map(query -> "work"))
                    .toList())
            .baseline();
    found =
        new Baseline(
                Baseline.FORMAT,
                Stream.concat(found.queries().stream(), own.queries().stream()).toList())
            .distinct();
    assumedTables.addAll(outcome.assumedTables());
    unplanned.addAll(outcome.unplanned());
  }

  synchronized void verify(boolean failed) {
    if (done || failed) {
      return;
    }
    done = true;
    run.recordGuarded(
        new GuardedTest(
            name.className(),
            name.method(),
            found.queries().size(),
            hazards.values().stream().flatMap(items -> items.values().stream()).toList(),
            List.copyOf(assumedTables),
            List.copyOf(unplanned)));
    try {
      new BaselineFile(run, name, format -> found)
          .verify(name.path())
          .ifPresent(
              missing -> {
                throw missing;
              });
    } catch (Unmet unmet) {
      throw unmet.expected == null
          ? new AssertionFailedError(unmet.getMessage())
          : new AssertionFailedError(unmet.getMessage(), unmet.expected, unmet.actual);
    }
  }
}
