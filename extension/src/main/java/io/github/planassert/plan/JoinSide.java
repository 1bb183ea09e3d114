package io.github.planassert.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One side of a join.
 *
 * @param size what the planner took this side's size to be
 * @param hint the hint that reached this side, used or not; or null
 * @param broadcastLimit the estimate at which a broadcast of this side fails, by its bytes or its
 *     rows
 * @param sizedBy the inputs that its size comes from: all but those under a view or Dataset with a
 *     size of its own
 */
public record JoinSide(
    Node node,
    List<Key> keys,
    Size size,
    @Nullable JoinHint hint,
    long broadcastLimit,
    List<Input> sizedBy) {
  private static final int MOST_NAMED_TABLES = 3;

  public JoinSide {
    keys = List.copyOf(keys);
    sizedBy = List.copyOf(sizedBy);
  }

  /** The shuffle whose partitioning or rows the join takes directly. */
  public Optional<Shuffle> shuffle() {
    Node below = node;
    while (below instanceof Broadcast
        || (below instanceof Operator operator
            && (operator.kind() == Operator.Kind.ROW_WISE
                || operator.kind() == Operator.Kind.SORT))) {
      below = below.children().get(0);
    }
    return below instanceof Shuffle shuffle ? Optional.of(shuffle) : Optional.empty();
  }

  /** The side's tables, shortened for messages. */
  public String name() {
    List<String> tables = node.tables();
    if (tables.size() <= 1) {
      return tables.isEmpty() ? "computed rows" : tables.get(0);
    }
    String named = tables.stream().limit(MOST_NAMED_TABLES).collect(joining(", "));
    int rest = tables.size() - MOST_NAMED_TABLES;
    return "(" + named + (rest > 0 ? " and " + rest + " more" : "") + ")";
  }
}
