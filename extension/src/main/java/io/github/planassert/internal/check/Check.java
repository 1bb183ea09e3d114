package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.Doubt;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.text.PlanTree;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a check needs to know before its verdict counts. Unless it says otherwise, it passes only on
 * a plan that shows all of its work. Anything less is "cannot tell".
 */
public final class Check {
  private enum Need {
    /** The whole plan, even to fail: hidden work could be what it misses. */
    WHOLE_PLAN,
    /** The whole plan, to pass: work that it rules out could be hidden. */
    WHOLE_PLAN_TO_PASS,
    /** Only that the joins and scans in sight are read rightly. */
    SELECTION,
    /** Nothing: one node in sight proves it. */
    WITNESS
  }

  private final Plan plan;
  private final String expected;
  private final Need need;

  private Check(Plan plan, String expected, Need need) {
    this.plan = plan;
    this.expected = expected;
    this.need = need;
  }

  /** A check of the plan; the text completes "Expecting ...". */
  public static Check of(Plan plan, String expected) {
    return new Check(plan, expected, Need.WHOLE_PLAN_TO_PASS);
  }

  public Check counting() {
    return new Check(plan, expected, Need.WHOLE_PLAN);
  }

  public Check onSelection() {
    return new Check(plan, expected, Need.SELECTION);
  }

  public Check provedByOneNode() {
    return new Check(plan, expected, Need.WITNESS);
  }

  /** Stops here if the verdict would rest on the size of a fixture. */
  public Check unless(Optional<Doubt> doubt) {
    if (doubt.isPresent()) {
      throw Unmet.of(
          plan,
          expected,
          "cannot tell: " + doubt.get().reason(),
          doubt.get().nodes(),
          doubt.get().explanation());
    }
    return this;
  }

  /** Completes the check with its decision, which throws {@link Unmet} to fail. */
  public Verdict decide(Runnable decision) {
    return new Verdict(
        () -> {
          refuse(spot -> need == Need.WHOLE_PLAN || (need == Need.SELECTION && spot.misleading()));
          decision.run();
          refuse(spot -> need == Need.WHOLE_PLAN_TO_PASS);
        });
  }

  /** For a decision that writes or records something: it runs only if every plan is certain. */
  public static Verdict onceCertain(List<Check> checks, Runnable decision) {
    return new Verdict(
        () -> {
          // The shuffles of RDDs have no plan, but a baseline can list them.
          checks.forEach(check -> check.refuse(spot -> spot.rddShuffles().isEmpty()));
          decision.run();
        });
  }

  static Unmet cannotTell(String expected, BlindSpot spot, String picture) {
    return Unmet.of(
        expected,
        "cannot tell: not all of the work can be seen",
        picture,
        Explanation.of(spot.reason(), spot.remedy()));
  }

  private void refuse(Predicate<BlindSpot> matters) {
    for (BlindSpot spot : plan.blindSpots()) {
      if (matters.test(spot)) {
        throw cannotTell(expected, spot, PlanTree.draw(plan, List.of()));
      }
    }
  }
}
