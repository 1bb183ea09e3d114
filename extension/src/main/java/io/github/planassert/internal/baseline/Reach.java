package io.github.planassert.internal.baseline;

import io.github.planassert.plan.Filter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** How many partitions the filters on one column can keep, fewest first. */
enum Reach {
  ONE("one"),
  LIST("list"),
  CLOSED_RANGE("closed range"),
  OPEN_RANGE("open range");

  private final String label;

  Reach(String label) {
    this.label = label;
  }

  static Reach of(Set<Filter.Shape> shapes) {
    return shapes.contains(Filter.Shape.ONE)
        ? ONE
        : shapes.contains(Filter.Shape.LIST)
            ? LIST
            : shapes.contains(Filter.Shape.AT_LEAST) && shapes.contains(Filter.Shape.AT_MOST)
                ? CLOSED_RANGE
                : OPEN_RANGE;
  }

  /** By column, from the entries of a scan. Format 1 has only the columns. */
  static Map<String, Reach> parse(List<String> entries) {
    Map<String, Reach> byColumn = new TreeMap<>();
    for (String entry : entries) {
      Optional<Reach> reach =
          Arrays.stream(values()).filter(known -> entry.endsWith(known.after(""))).findFirst();
      byColumn.put(
          entry.substring(
              0, entry.length() - reach.map(known -> known.after("").length()).orElse(0)),
          reach.orElse(OPEN_RANGE));
    }
    return byColumn;
  }

  /** Such as {@code day: one}. */
  String after(String column) {
    return column + ": " + label;
  }

  String label() {
    return label;
  }
}
