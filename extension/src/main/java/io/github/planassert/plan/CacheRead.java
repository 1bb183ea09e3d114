package io.github.planassert.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A read of cached rows.
 *
 * @param cachedPlan the plan that fills the cache. It is no work of the query that reads it, and so
 *     no child, except in the captured action that does the filling.
 * @param filled whether it has been filled, after which Spark plans with its measured size
 * @param ofJob a number for the cache if the captured job made it; otherwise -1
 */
public record CacheRead(
    String operator,
    String name,
    List<Origin> origins,
    Size size,
    boolean filled,
    int ofJob,
    Node cachedPlan,
    List<BlockedFilter> blockedFilters,
    List<Node> children)
    implements Input {
  public CacheRead {
    origins = List.copyOf(origins);
    blockedFilters = List.copyOf(blockedFilters);
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return "Cache read " + name;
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
