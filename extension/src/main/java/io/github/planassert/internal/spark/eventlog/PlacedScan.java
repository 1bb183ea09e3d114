package io.github.planassert.internal.spark.eventlog;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A scan, with what the operators above it mean for its counts.
 *
 * @param broadcast whether the first plan broadcasts what comes of it
 * @param side what the first plan does with its rows, where only their size or a hint decides that
 * @param limited whether a limit may stop it early
 * @param abandoned whether a join or a function of the job's may stop it early
 * @param repeated whether a Cartesian product runs it several times
 * @param filter the text of the filter right above it, or empty
 * @param clusteredBy the keys of a join or an aggregate that takes its rows without a shuffle, as a
 *     list's text
 */
record PlacedScan(
    PlanNode node,
    boolean broadcast,
    Side side,
    boolean limited,
    boolean abandoned,
    boolean repeated,
    String filter,
    String clusteredBy) {
  enum Side {
    NONE,
    BROADCAST,
    SHUFFLED
  }

  private static final Pattern MAY_BUILD_LEFT = Pattern.compile("], (Inner|Cross|RightOuter)");
  private static final Pattern MAY_BUILD_RIGHT = Pattern.compile("], (Inner|Cross|Left|Existence)");
  private static final Pattern WRAPPER =
      Pattern.compile("ColumnarToRow|InputAdapter|WholeStageCodegen.*");
  private static final Pattern BOUNDARY =
      Pattern.compile(".*(Exchange|Subquery.*)|InMemoryTableScan|Scan In-memory table.*");
  private static final Pattern KEEPS_CLUSTERS = Pattern.compile("Filter|Project|Sort");
  private static final Pattern JOIN_KEYS =
      Pattern.compile("Join(?:\\([^)]*\\))? \\[([^\\]]*)], \\[([^\\]]*)]");
  private static final Pattern ONE_GROUPING_KEY =
      Pattern.compile("Aggregate\\(keys?=\\[([^,\\]]*)]");

  /**
   * The scans of a plan, of which only the first that Spark made shows what it broadcasts by size.
   */
  static List<PlacedScan> in(PlanNode plan, boolean isFirstPlan) {
    List<PlacedScan> found = new ArrayList<>();
    new PlacedScan(plan, false, Side.NONE, false, false, false, "", "")
        .collect(isFirstPlan, false, found);
    return found;
  }

  /** For a scan that stands in several plans, or twice in one. */
  PlacedScan and(PlacedScan other) {
    return new PlacedScan(
        node,
        broadcast || other.broadcast,
        side,
        limited || other.limited,
        abandoned || other.abandoned,
        repeated || other.repeated,
        filter,
        clusteredBy);
  }

  private void collect(boolean isFirstPlan, boolean underAggregate, List<PlacedScan> found) {
    String name = node.name();
    if (name.contains("Scan")) {
      found.add(this);
    }
    boolean wraps = WRAPPER.matcher(name).matches();
    boolean goesOn = !BOUNDARY.matcher(name).matches() && !name.contains("Scan");
    for (int i = 0; i < node.children().size(); i++) {
      new PlacedScan(
              node.children().get(i),
              broadcast || (isFirstPlan && name.equals("BroadcastExchange")),
              isFirstPlan ? sideOf(i) : Side.NONE,
              goesOn && (limited || name.endsWith("Limit")),
              goesOn && (abandoned || name.matches("SortMergeJoin.*|MapPartitions.*|.*MapIn.*")),
              goesOn && (repeated || name.equals("CartesianProduct")),
              wraps ? filter : name.equals("Filter") ? node.text() : "",
              (wraps || KEEPS_CLUSTERS.matcher(name).matches())
                  ? clusteredBy
                  : keysOf(i, underAggregate))
          .collect(
              isFirstPlan,
              (wraps || name.equals("Sort")) ? underAggregate : name.endsWith("Aggregate"),
              found);
    }
  }

  private Side sideOf(int child) {
    String name = node.name();
    if (name.equals("BroadcastExchange")) {
      return Side.BROADCAST;
    }
    if (name.matches("(SortMerge|ShuffledHash)Join")
        && (child == 0 ? MAY_BUILD_LEFT : MAY_BUILD_RIGHT).matcher(node.text()).find()) {
      return Side.SHUFFLED;
    }
    return name.equals("Exchange")
            || WRAPPER.matcher(name).matches()
            || KEEPS_CLUSTERS.matcher(name).matches()
        ? side
        : Side.NONE;
  }

  /**
   * Buckets spare a join its shuffle only if they are by all its keys, and an aggregate if by some.
   */
  private String keysOf(int side, boolean underAggregate) {
    Matcher join = JOIN_KEYS.matcher(node.text());
    Matcher aggregate = ONE_GROUPING_KEY.matcher(node.text());
    if (side < 2 && node.name().contains("Join") && join.find()) {
      return join.group(side + 1);
    }
    return underAggregate && aggregate.find() ? aggregate.group(1) : "";
  }
}
