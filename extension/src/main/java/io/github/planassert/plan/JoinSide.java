package io.github.planassert.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side of a join.
 *
 * @param size what the planner took this side's size to be
 * @param hint the hint that reached this side, used or not; or null
 */
public record JoinSide(Node node, List<Key> keys, Size size, @Nullable JoinHint hint) {
  private static final int MOST_NAMED_TABLES = 3;

  public JoinSide {
    keys = List.copyOf(keys);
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
