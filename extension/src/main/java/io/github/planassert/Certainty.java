package io.github.planassert;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.FixtureSizes;
import io.github.planassert.internal.text.PlanTree;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.Optional;

/** Fails with "cannot tell" wherever a verdict would be a guess. */
final class Certainty {
  private Certainty() {}

  /** For a check that counts work or rules it out. */
  static void requireWholeView(Plan plan, String expected) {
    if (!plan.blindSpots().isEmpty()) {
      throw cannotTell(expected, plan.blindSpots().get(0), PlanTree.draw(plan, List.of()));
    }
  }

  /** For a check whose verdict depends on sizes. */
  static void require(Plan plan, String expected, Optional<FixtureSizes.Doubt> doubt) {
    if (doubt.isPresent()) {
      throw Unmet.of(
          plan,
          expected,
          "cannot tell: " + doubt.get().reason(),
          doubt.get().nodes(),
          doubt.get().explanation());
    }
  }

  static Unmet cannotTell(String expected, BlindSpot spot, String picture) {
    return Unmet.of(
        expected,
        "cannot tell: not all of the work can be seen",
        picture,
        Explanation.of(spot.reason(), spot.remedy()));
  }
}
