package io.github.planassert.plan;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An exchange of rows between partitions.
 *
 * @param requested whether the query asks for it with a repartition, rather than an operator
 *     needing it
 * @param partitions their number, if the query states it; otherwise -1
 * @param outcome what adaptive execution measured once it had run; null in an initial plan
 */
public record Shuffle(
    String operator,
    int workId,
    Partitioning partitioning,
    List<Key> keys,
    boolean requested,
    int partitions,
    @Nullable Outcome outcome,
    Optional<Location> location,
    List<Node> children)
    implements Shared {
  /** The {@link #operator()} of the shuffle in Delta's optimized write. */
  public static final String OPTIMIZED_WRITE = "DeltaOptimizedWriter";

  /**
   * What a finished shuffle wrote.
   *
   * @param sparse whether so few partitions have rows that Spark will not switch to a broadcast
   */
  public record Outcome(Size size, boolean sparse) {}

  /** How a shuffle assigns rows to partitions. */
  public enum Partitioning {
    HASH,
    RANGE,
    SINGLE,
    ROUND_ROBIN,
    OTHER
  }

  public Shuffle {
    keys = List.copyOf(keys);
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return "Shuffle" + manner();
  }

  /** The words after "shuffle" that say how rows are assigned, each with a space before it. */
  public String manner() {
    return switch (partitioning) {
      case HASH -> " by " + Key.list(keys);
      case RANGE -> " by range of " + Key.list(keys);
      case SINGLE -> " to one partition";
      case ROUND_ROBIN -> " round robin";
      case OTHER -> "";
    };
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
