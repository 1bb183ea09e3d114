package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Node;
import java.util.List;

/**
 * Why production could reach another verdict.
 *
 * @param reason completes "cannot tell: ..."; empty where the explanation says it all
 */
public record Doubt(String reason, List<Node> nodes, Explanation explanation) {
  public static Doubt of(BlindSpot spot) {
    return new Doubt(
        "not all of the work can be seen", List.of(), Explanation.of(spot.reason(), spot.remedy()));
  }
}
