package io.github.planassert.plan;

import java.util.Locale;

/** A side of a join, as the query wrote it unless the optimizer reordered the joins. */
public enum Side {
  LEFT,
  RIGHT;

  public Side other() {
    return this == LEFT ? RIGHT : LEFT;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
