package io.github.planassert.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Any operator without a type of its own, including those that this library has never seen.
 *
 * @param keys the sort, grouping or window partition keys
 * @param count the rows of a {@link Kind#LIMIT} or {@link Kind#CONSTANT}, or the partitions of a
 *     {@link Kind#COALESCE}; otherwise -1
 */
public record Operator(String operator, Kind kind, List<Key> keys, long count, List<Node> children)
    implements Node {
  /** What an operator does to its rows. */
  public enum Kind {
    /** Drops rows or computes columns, as a filter or projection does. */
    ROW_WISE,
    SORT,
    /** The half of an aggregation that runs before its shuffle. */
    PARTIAL_AGGREGATE,
    AGGREGATE,
    WINDOW,
    LIMIT,
    COALESCE,
    UNION,
    /** Rows that the optimizer worked out without reading a table. */
    CONSTANT,
    OTHER
  }

  public Operator {
    keys = List.copyOf(keys);
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    if (kind == Kind.CONSTANT) {
      return operator + (count == 0 ? " (empty)" : "");
    }
    return operator
        + (count < 0 ? "" : " " + count)
        + (keys.isEmpty() ? "" : " by " + Key.list(keys));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return describe();
  }
}
