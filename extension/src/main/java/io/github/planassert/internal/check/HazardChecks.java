package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.hazard.Hazards;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.stream.Stream;

/** The check for hazards. */
public final class HazardChecks {
  private HazardChecks() {}

  public static Verdict hasNoHazards(Plan plan, List<Hazard> allowed) {
    String expected = "no hazards" + (allowed.isEmpty() ? "" : " except " + Words.list(allowed));
    return Check.of(plan, expected)
        .unless(BroadcastChecks.doubtAboutSizes(plan))
        .decide(
            () -> {
              List<Finding> found =
                  Hazards.in(plan).stream()
                      .filter(finding -> !allowed.contains(finding.hazard()))
                      .toList();
              if (!found.isEmpty()) {
                Explanation why = Explanation.ofEach(found, finding -> finding.explanation().get());
                throw Unmet.of(
                    plan,
                    expected,
                    "the plan has "
                        + Words.list(
                            found.stream()
                                .map(finding -> finding.hazard() + " (" + finding.subject() + ")")
                                .distinct()
                                .toList(),
                            6),
                    found.stream().map(Finding::node).toList(),
                    why.and(
                        Explanation.remedy(
                            "hasNoHazardsExcept("
                                + Words.list(
                                    Stream.concat(
                                            allowed.stream(), found.stream().map(Finding::hazard))
                                        .distinct()
                                        .toList())
                                + "), if it is harmless here")));
              }
            });
  }
}
