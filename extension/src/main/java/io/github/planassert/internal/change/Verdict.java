package io.github.planassert.internal.change;

import io.github.planassert.internal.baseline.Fact;

/** What a change means for a job, worst first. */
public enum Verdict {
  REGRESSION,
  /** It is harmless or fatal by something that nobody has said. */
  CANNOT_TELL,
  IMPROVEMENT,
  NEUTRAL;

  public String label() {
    return Fact.word(this);
  }

  public boolean fails() {
    return this == REGRESSION || this == CANNOT_TELL;
  }
}
