package io.github.planassert.internal.check;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Gaps;
import io.github.planassert.internal.diagnosis.RuleFinding;
import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.review.Review;
import io.github.planassert.internal.rule.Rules;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The check for hazards. */
public final class HazardChecks {
  private final Rules rules;
  private final List<String> allowed;

  /** It allows the hazards with these ids. */
  public HazardChecks(Rules rules, List<String> allowed) {
    rules.requireKnown(allowed, "hasNoHazardsExcept");
    this.rules = rules;
    this.allowed = allowed;
  }

  public static List<String> idsOf(Hazard[] hazards) {
    Unmet.requireArguments("hasNoHazardsExcept", hazards);
    return Arrays.stream(hazards).map(Hazard::name).toList();
  }

  public static List<String> idsOf(String first, String[] more) {
    return Stream.concat(Stream.of(first), Arrays.stream(more)).toList();
  }

  public Verdict on(Plan plan) {
    return on(List.of(plan), Review.of(rules, plan));
  }

  public Verdict on(CapturedPlans captured) {
    return captured.check(expectation(), plans -> on(plans, captured.review(rules)));
  }

  private Verdict on(List<Plan> plans, Review review) {
    RestsOn ours =
        plan ->
            BroadcastChecks.doubtAboutSizes(plan)
                .or(() -> Gaps.in(plan, Gap.Kind.PARTITIONS, Gap.Kind.LAYOUT));
    // A team's rule may look at any join's strategy.
    RestsOn sizes = rules.hasHazardsOfTeam() ? ours.and(RestsOn.CHOICES) : ours;
    return Verdict.of(
        plans.stream()
            .map(
                plan ->
                    Check.of(plan, expectation(), sizes).decide(() -> require(plan, plans, review)))
            .toList());
  }

  private String expectation() {
    return "no hazards" + (allowed.isEmpty() ? "" : " except " + Words.list(allowed));
  }

  /** A question is about an RDD here, for which the check says "cannot tell". */
  private List<RuleFinding> unwanted(Plan plan, Review review) {
    return review.hazardsOf(plan).stream()
        .filter(finding -> !allowed.contains(finding.id()) && finding.question().isEmpty())
        .toList();
  }

  /** A failure shows the tree of the first plan that has any, and lists those of all. */
  private void require(Plan plan, List<Plan> plans, Review review) {
    List<RuleFinding> own = unwanted(plan, review);
    if (own.isEmpty()) {
      return;
    }
    List<RuleFinding> all = plans.stream().flatMap(any -> unwanted(any, review).stream()).toList();
    List<String> largestFirst =
        all.stream()
            .sorted(comparing(RuleFinding::bytes).reversed())
            .map(RuleFinding::toString)
            .distinct()
            .toList();
    throw Unmet.of(
        plan,
        expectation(),
        (plans.size() > 1 ? "the job has " : "the plan has ") + Words.list(largestFirst, 6),
        own.stream().map(RuleFinding::node).toList(),
        Explanation.ofEach(all, RuleFinding::explanation)
            .and(
                Explanation.remedy(
                    "hasNoHazardsExcept(" + argumentsFor(all) + "), if it is harmless here")));
  }

  /** Only planassert's own have constants. */
  private String argumentsFor(List<RuleFinding> found) {
    List<String> ids =
        Stream.concat(allowed.stream(), found.stream().map(RuleFinding::id)).distinct().toList();
    boolean areOurs = Arrays.stream(Hazard.values()).map(Hazard::name).toList().containsAll(ids);
    return Words.list(ids.stream().map(id -> areOurs ? id : '"' + id + '"').toList());
  }
}
