package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.Doubt;
import io.github.planassert.internal.diagnosis.Gaps;
import io.github.planassert.internal.model.Gap;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The one gate before every verdict. A check states the sizes that it rests on, and passes only on
 * a plan that shows all of its work unless it says that it needs less. Anything short of that is
 * {@link CannotTell}.
 */
public final class Check {
  private enum Sight {
    /** The whole plan, even to fail: hidden work could be what it misses. */
    WHOLE_PLAN,
    /** The whole plan, to pass: work that it rules out could be hidden. */
    WHOLE_PLAN_TO_PASS,
    /** Only that the joins and scans in sight are read rightly. */
    SELECTION,
    /** Nothing: one node in sight proves it. */
    WITNESS,
    /** All but the steps of RDDs, which have no plan, but which a baseline lists. */
    ALL_BUT_RDDS
  }

  private final Plan plan;
  private final String expected;
  private final RestsOn sizes;
  private final Sight sight;

  private Check(Plan plan, String expected, RestsOn sizes, Sight sight) {
    this.plan = plan;
    this.expected = expected;
    this.sizes = sizes;
    this.sight = sight;
  }

  /** A check of the plan; the text completes "Expecting ...". */
  public static Check of(Plan plan, String expected, RestsOn sizes) {
    return new Check(plan, expected, sizes, Sight.WHOLE_PLAN_TO_PASS);
  }

  public Check counting() {
    return new Check(plan, expected, sizes, Sight.WHOLE_PLAN);
  }

  public Check onSelection() {
    return new Check(plan, expected, sizes, Sight.SELECTION);
  }

  public Check provedByOneNode() {
    return new Check(plan, expected, sizes, Sight.WITNESS);
  }

  public Check apartFromRdds() {
    return new Check(plan, expected, sizes, Sight.ALL_BUT_RDDS);
  }

  /** Completes the check with its decision, which throws to fail. */
  public Verdict decide(Runnable decision) {
    return new Verdict(
        () -> {
          refuse(
              Gaps.in(plan, Gap.Kind.FORMAT, Gap.Kind.SETTING)
                  .or(() -> sizes.doubtIn(plan))
                  .or(() -> blindSpot(this::mattersToFail)));
          decision.run();
          refuse(blindSpot(spot -> sight == Sight.WHOLE_PLAN_TO_PASS));
        });
  }

  /** Throws unless what it needs is known. */
  public void require() {
    decide(() -> {}).enforce();
  }

  /** One decision on several plans or selections, which runs only if each check could pass. */
  public static Verdict onceCertain(List<Check> checks, Runnable decision) {
    return new Verdict(
        () -> {
          checks.forEach(Check::require);
          decision.run();
        });
  }

  private boolean mattersToFail(BlindSpot spot) {
    return switch (sight) {
      case WHOLE_PLAN -> true;
      case SELECTION -> spot.misleading();
      case ALL_BUT_RDDS -> spot.rddShuffles().isEmpty();
      case WHOLE_PLAN_TO_PASS, WITNESS -> false;
    };
  }

  private Optional<Doubt> blindSpot(Predicate<BlindSpot> matters) {
    return plan.blindSpots().stream().filter(matters).findFirst().map(Doubt::of);
  }

  private void refuse(Optional<Doubt> doubt) {
    if (doubt.isPresent()) {
      throw new CannotTell(plan, expected, doubt.get());
    }
  }
}
