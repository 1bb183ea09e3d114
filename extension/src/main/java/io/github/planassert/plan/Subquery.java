package io.github.planassert.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query whose result an operator needs as a value.
 *
 * @param prunes whether it supplies the keys of dynamic partition pruning
 * @param bloomFilter whether Spark added it to build a runtime Bloom filter for a join
 */
public record Subquery(
    String operator, int workId, boolean prunes, boolean bloomFilter, List<Node> children)
    implements Shared {
  public Subquery {
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return prunes
        ? "Subquery for dynamic pruning"
        : bloomFilter ? "Subquery for a runtime Bloom filter" : "Subquery";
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
