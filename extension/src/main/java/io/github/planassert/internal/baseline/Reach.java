package io.github.planassert.internal.baseline;

import io.github.planassert.plan.Filter;
import java.util.Set;

/** How many values the filters on one column can keep, fewest first. */
public enum Reach {
  ONE,
  LIST,
  CLOSED_RANGE,
  OPEN_RANGE;

  static Reach of(Set<Filter.Shape> shapes) {
    if (shapes.contains(Filter.Shape.ONE)) {
      return ONE;
    }
    if (shapes.contains(Filter.Shape.LIST)) {
      return LIST;
    }
    return shapes.containsAll(Set.of(Filter.Shape.AT_LEAST, Filter.Shape.AT_MOST))
        ? CLOSED_RANGE
        : OPEN_RANGE;
  }
}
