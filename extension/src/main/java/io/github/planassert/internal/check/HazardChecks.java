package io.github.planassert.internal.check;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.hazard.Hazards;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The check for hazards. */
public final class HazardChecks {
  private HazardChecks() {}

  public static Verdict hasNoHazards(Plan plan, List<Hazard> allowed) {
    return hasNone(List.of(plan), Hazards::in, allowed);
  }

  static String expectation(List<Hazard> allowed) {
    return "no hazards" + (allowed.isEmpty() ? "" : " except " + Words.list(allowed));
  }

  static Verdict hasNone(
      List<Plan> plans, Function<Plan, List<Finding>> findings, List<Hazard> allowed) {
    Function<Plan, List<Finding>> unwanted =
        plan ->
            findings.apply(plan).stream()
                .filter(finding -> !allowed.contains(finding.hazard()))
                .toList();
    return Verdict.of(
        plans.stream()
            .map(
                plan ->
                    Check.of(plan, expectation(allowed), BroadcastChecks::doubtAboutSizes)
                        .decide(
                            () -> {
                              List<Finding> own = unwanted.apply(plan);
                              if (!own.isEmpty()) {
                                throw unmet(
                                    plan,
                                    own,
                                    plans.stream()
                                        .flatMap(any -> unwanted.apply(any).stream())
                                        .toList(),
                                    allowed,
                                    plans.size() > 1);
                              }
                            }))
            .toList());
  }

  /** Shows the tree of the first plan that has any, and lists those of all. */
  private static Unmet unmet(
      Plan plan, List<Finding> own, List<Finding> all, List<Hazard> allowed, boolean several) {
    Map<String, Finding> distinct = new LinkedHashMap<>();
    all.stream()
        .sorted(comparing(Finding::bytes).reversed())
        .forEach(finding -> distinct.putIfAbsent(finding.toString(), finding));
    List<Hazard> exceptions =
        Stream.concat(allowed.stream(), all.stream().map(Finding::hazard)).distinct().toList();
    return Unmet.of(
        plan,
        expectation(allowed),
        (several ? "the job has " : "the plan has ") + Words.list(distinct.keySet(), 6),
        own.stream().map(Finding::node).toList(),
        Explanation.ofEach(all, finding -> finding.explanation().get())
            .and(
                Explanation.remedy(
                    "hasNoHazardsExcept(" + Words.list(exceptions) + "), if it is harmless here")));
  }
}
