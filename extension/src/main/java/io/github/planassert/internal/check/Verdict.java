package io.github.planassert.internal.check;

import java.util.List;

/**
 * A check that has said what it needs, ready to run. The assert classes run nothing else, and only
 * this package can make one, so no check gets round {@link Check}.
 */
public final class Verdict {
  private final Runnable decision;

  Verdict(Runnable decision) {
    this.decision = decision;
  }

  /** Holds if all hold. */
  public static Verdict of(List<Verdict> verdicts) {
    return new Verdict(() -> verdicts.forEach(Verdict::enforce));
  }

  /** Throws {@link Unmet} unless the check holds for certain. */
  public void enforce() {
    decision.run();
  }
}
