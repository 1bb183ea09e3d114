package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Operator.Kind;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shuffle;
import java.util.List;
import java.util.Optional;

/** Unbounded rows that pass through one task. */
final class SingleTask {
  /** A limit past this is no longer a way to keep few rows. */
  private static final long MANY_ROWS = 10_000_000;

  private SingleTask() {}

  static void find(Operator operator, List<Finding> findings) {
    if (operator.kind() == Kind.AGGREGATE
        && operator.keys().isEmpty()
        && operator.traits().contains(Operator.Trait.KEEPS_ROWS)
        && isFedByLargeTable(operator)) {
      String tables = String.join(", ", operator.tables());
      findings.add(
          at(
              operator,
              "collect_list of " + tables,
              "a collect_list with no grouping key puts all rows of "
                  + tables
                  + " into one value in one task",
              "a groupBy, or a limit before it"));
    }
    if (operator.kind() == Kind.LIMIT
        && operator.count() > MANY_ROWS
        && operator.children().stream().anyMatch(Volumes::carriesLargeTable)) {
      String tables = String.join(", ", operator.tables());
      findings.add(
          at(
              operator,
              "limit of " + tables,
              "a limit gathers up to " + operator.count() + " rows of " + tables + " in one task",
              "a far lower limit, sample(...), or none"));
    }
    boolean window =
        operator.kind() == Kind.WINDOW
            && operator.keys().stream().allMatch(key -> key.columns().isEmpty());
    boolean coalesce = operator.kind() == Kind.COALESCE && operator.count() == 1;
    if ((window || coalesce)
        && Double.isInfinite(Shapes.mostRows(operator))
        && !(window && keepsTopRows(operator))) {
      String tables = String.join(", ", operator.tables());
      findings.add(
          new Finding(
              Hazard.SINGLE_TASK,
              (window ? "window over " : "coalesce(1) of ") + tables,
              operator,
              () ->
                  window
                      ? Explanation.of(
                          "a window with no partition key moves all rows of "
                              + tables
                              + " to one task",
                          "a PARTITION BY, or a limit or aggregate before the window")
                      : Explanation.of(
                          "coalesce(1) adds no shuffle, so all the work on "
                              + tables
                              + " since the last one runs in one task",
                          "removing the coalesce(1), or more partitions")));
    }
  }

  static void find(Shuffle shuffle, List<Finding> findings) {
    if (shuffle.partitions() == 1 && Volumes.carriesLargeTable(shuffle)) {
      String tables = String.join(", ", shuffle.tables());
      findings.add(
          shuffle.requested()
              ? at(
                  shuffle,
                  "repartition(1) of " + tables,
                  "repartition(1) moves all rows of " + tables + " to one task",
                  "removing the repartition(1), or more partitions")
              : at(
                  shuffle,
                  "one shuffle partition for " + tables,
                  "the code sets spark.sql.shuffle.partitions to 1, so one task does all the work on "
                      + tables
                      + " after this shuffle",
                  "removing that setting, or more partitions"));
    }
  }

  static void find(Plan plan, Scan scan, List<Finding> findings) {
    if (!scan.reading().inSingleTask() || !Volumes.isLarge(scan)) {
      return;
    }
    Optional<Node> next =
        Shapes.above(plan, scan).filter(node -> !Shapes.is(node, Kind.ROW_WISE)).findFirst();
    if (scan.format().equals("jdbc")) {
      findings.add(
          at(
              scan,
              scan.name(),
              "all of " + scan.name() + " comes through one JDBC connection",
              "the options partitionColumn, lowerBound, upperBound and numPartitions"));
    } else if (next.filter(node -> node instanceof Shuffle || Shapes.is(node, Kind.LIMIT))
        .isEmpty()) {
      findings.add(
          at(
              scan,
              scan.name(),
              scan.name()
                  + " is one file that Spark cannot split, so one task does all the work on it",
              "repartition(n) right after the read, or a format that can be split"));
    }
  }

  private static Finding at(Node node, String subject, String why, String remedy) {
    return Finding.at(node.location(), Hazard.SINGLE_TASK, subject, node, why, remedy);
  }

  private static boolean isFedByLargeTable(Operator aggregate) {
    return aggregate.feeders().stream().anyMatch(Volumes::carriesLargeTable);
  }

  /** For {@code rank() <= n}, Spark sends only each partition's first rows to the single task. */
  private static boolean keepsTopRows(Operator window) {
    return window.children().get(0).operator().equals("WindowGroupLimit");
  }
}
