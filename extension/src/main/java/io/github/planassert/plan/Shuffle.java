package io.github.planassert.plan;

import java.util.List;

/**
 * An exchange of rows between partitions.
 *
 * @param requested whether the query asks for it with a repartition, rather than an operator
 *     needing it
 */
public record Shuffle(
    String operator,
    int workId,
    Partitioning partitioning,
    List<Key> keys,
    boolean requested,
    List<Node> children)
    implements Shared {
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
    return switch (partitioning) {
      case HASH -> "Shuffle by " + Key.list(keys);
      case RANGE -> "Shuffle by range of " + Key.list(keys);
      case SINGLE -> "Shuffle to one partition";
      case ROUND_ROBIN -> "Shuffle round robin";
      case OTHER -> "Shuffle";
    };
  }
}
