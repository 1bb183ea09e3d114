package io.github.planassert.plan;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Any operator without a type of its own, including those that this library has never seen.
 *
 * @param keys the sort, grouping or window partition keys
 * @param count the rows of a {@link Kind#LIMIT} or {@link Kind#CONSTANT}, the partitions of a
 *     {@link Kind#COALESCE}, or the distinct aggregates that an {@code Expand} serves; otherwise -1
 * @param traits one for each place where it has it
 * @param merged for a union, the columns of its branches that become one
 */
public record Operator(
    String operator,
    Kind kind,
    List<Key> keys,
    long count,
    List<Trait> traits,
    List<List<Column>> merged,
    Optional<Location> location,
    List<Node> children)
    implements Node {
  /** Something that an operator does beyond its kind, and that costs. */
  public enum Trait {
    UDF,
    /** It turns rows into objects for code that Spark cannot look into. */
    LAMBDA,
    /** It makes several rows of each, as {@code explode} does. */
    EXPLODE,
    /** It copies each row for every grouping set or distinct aggregate. */
    EXPAND,
    /** An aggregate holds every row of a group, as {@code collect_list} does. */
    KEEPS_ROWS,
    /** An aggregate holds every distinct value, as {@code collect_set} and {@code median} do. */
    KEEPS_VALUES,
    /** It builds or applies a runtime Bloom filter. */
    RUNTIME_FILTER,
    /** It drops all but the first rows of each window. */
    GROUP_LIMIT
  }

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
    traits = List.copyOf(traits);
    merged = List.copyOf(merged);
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
