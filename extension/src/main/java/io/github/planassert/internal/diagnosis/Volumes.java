package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Size;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How much declared data an operator works on, whatever filters on data follow the scans. */
public final class Volumes {
  private static final double LARGE = 1L << 30;

  private Volumes() {}

  public static double into(Node node) {
    return scansBehind(node).stream().mapToDouble(Volumes::of).sum();
  }

  /** Whether any of its tables is declared at 1 GiB or more. */
  public static boolean isLarge(Node node) {
    return scansBehind(node).stream().anyMatch(scan -> of(scan) >= LARGE);
  }

  /**
   * Whether all of the rows of a large table can reach the node: no limit or aggregate lies
   * between.
   */
  public static boolean carriesLargeTable(Node node) {
    if (Shapes.is(node, Operator.Kind.LIMIT) || Shapes.is(node, Operator.Kind.AGGREGATE)) {
      return false;
    }
    if (node instanceof Join join
        && Set.of(JoinType.LEFT_SEMI, JoinType.LEFT_ANTI, JoinType.EXISTENCE)
            .contains(join.type())) {
      return carriesLargeTable(join.left().node());
    }
    if (node instanceof CacheRead cache) {
      return carriesLargeTable(cache.cachedPlan());
    }
    return node instanceof Scan scan
        ? of(scan) >= LARGE
        : node.feeders().stream().anyMatch(Volumes::carriesLargeTable);
  }

  /** The scans whose rows flow into the node, also through caches. */
  public static List<Scan> scansBehind(Node node) {
    Set<Node> seen = new HashSet<>();
    List<Scan> scans = new ArrayList<>();
    for (Deque<Node> rest = new ArrayDeque<>(node.inputs()); !rest.isEmpty(); ) {
      Node input = rest.remove();
      if (input instanceof Scan scan) {
        scans.add(scan);
      } else if (input instanceof CacheRead cache && seen.add(cache.cachedPlan())) {
        rest.addAll(cache.cachedPlan().inputs());
      }
    }
    return scans;
  }

  private static double of(Scan scan) {
    Size data = scan.data();
    return data == null ? 0 : data.bytes().doubleValue();
  }
}
