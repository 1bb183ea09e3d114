package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.Doubt;
import io.github.planassert.internal.text.PlanTree;
import io.github.planassert.plan.Plan;

/** The outcome of a check that what is known neither passes nor fails. The test fails with it. */
public final class CannotTell extends Unmet {
  private static final long serialVersionUID = 1;

  public CannotTell(Plan plan, String expected, Doubt doubt) {
    this(expected, doubt, PlanTree.draw(plan, doubt.nodes()));
  }

  CannotTell(String expected, Doubt doubt, String picture) {
    super(
        text(
            expected,
            "cannot tell" + (doubt.reason().isEmpty() ? "" : ": " + doubt.reason()),
            picture,
            doubt.explanation()));
  }
}
