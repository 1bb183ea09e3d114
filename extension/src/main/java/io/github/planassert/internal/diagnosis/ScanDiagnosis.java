package io.github.planassert.internal.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.plan.BlockedFilter;
import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Column;
import io.github.planassert.plan.Filter;
import io.github.planassert.plan.Input;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinSide;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings;
import io.github.planassert.plan.PlannerSettings.Feature;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Side;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Why a filter, a pruning or a narrower read did not happen at a scan. */
public final class ScanDiagnosis {
  private ScanDiagnosis() {}

  public static Explanation whyNotPushed(Scan scan, String column) {
    if (scan.filters().prunedColumns().contains(column)) {
      return Explanation.of(
          column
              + " is a partition column of "
              + scan.name()
              + ", so its filter prunes partitions instead of going to the reader",
          "prunesPartitionsOn(\"" + column + "\")");
    }
    String refusal = scan.filters().refusal();
    if (refusal != null) {
      return Explanation.of(
          "no filter is pushed into " + scan.name() + ": " + refusal,
          PlannerSettings.Feature.pushdownOf(
                  scan.format().equals("delta") ? "parquet" : scan.format())
              .map(pushdown -> pushdown.key() + "=true")
              .orElse("a fixture in the format that production reads, such as Parquet"));
    }
    return whyNoFilter(scan, column, scan.filters().pushed());
  }

  /** Names the cache that keeps a filter on the column from the scan; empty if none does. */
  public static Explanation cacheAbove(Plan plan, Scan scan, String column) {
    return Explanation.ofEach(
        Shapes.above(plan, scan)
            .flatMap(
                node ->
                    node instanceof CacheRead cache
                        ? cache.blockedFilters().stream()
                        : Stream.empty())
            .filter(filter -> filter.columns().contains(column))
            .toList(),
        filter -> keptByCache(filter, "of " + scan.name()));
  }

  public static Explanation keptByCache(BlockedFilter filter, String whichScan) {
    return Explanation.of(
        "the cache keeps " + filter.text() + " from the scan " + whichScan,
        "filtering before cache()");
  }

  public static Explanation whyNotPruned(Scan scan, String column) {
    if (!scan.layout().partitionColumns().contains(column)) {
      return notPartitioned(scan, column);
    }
    if (scan.filters().pushedColumns().contains(column)) {
      return Explanation.of(
          "the filter on "
              + column
              + " reaches the scan, but rules out no partition: it spans other columns, or the partition transform cannot answer it",
          "an equality on " + column + " alone");
    }
    if (scan.filters().dynamic().contains(column)) {
      return Explanation.of(
          "no filter on "
              + column
              + " is known before the query runs; a join prunes it at run time",
          "prunesDynamicallyOn(\"" + column + "\")");
    }
    return whyNoFilter(scan, column, scan.filters().partition());
  }

  public static Explanation whyNotPrunedDynamically(Plan plan, Scan scan, String column) {
    if (!scan.layout().partitionColumns().contains(column)) {
      return notPartitioned(scan, column);
    }
    if (!plan.settings().has(Feature.DYNAMIC_PRUNING)) {
      return Switches.off(Feature.DYNAMIC_PRUNING);
    }
    Shapes.Place place =
        Shapes.joinsAbove(plan, scan).stream()
            .filter(
                found ->
                    found.join().side(found.side()).keys().stream()
                        .flatMap(key -> key.columns().stream())
                        .anyMatch(
                            key -> key.name().equals(column) && scan.name().equals(key.table())))
            .findFirst()
            .orElse(null);
    if (place == null) {
      return Explanation.of(
          "no join has " + scan.name() + "." + column + " as an equality key",
          "joining on " + column);
    }
    Join join = place.join();
    JoinSide other = join.side(place.side().other());
    if (scan.filters().abandoned().contains(column)) {
      Explanation abandoned =
          Explanation.because(
              "Spark planned to prune "
                  + column
                  + " with the keys from a broadcast of "
                  + other.name()
                  + ", but finds no such broadcast to reuse, so the filter ends as true");
      if (!plan.settings().has(Feature.EXCHANGE_REUSE)) {
        return abandoned.and(Switches.off(Feature.EXCHANGE_REUSE));
      }
      return join.broadcastSide().filter(side -> side == other).isPresent()
          ? abandoned
          : abandoned.and(
              new JoinDiagnosis(plan, join).whyNotBroadcast(List.of(place.side().other())));
    }
    boolean dropsUnmatched =
        join.type().isInnerLike()
            || join.type() == JoinType.LEFT_SEMI
            || join.type()
                == (place.side() == Side.LEFT ? JoinType.RIGHT_OUTER : JoinType.LEFT_OUTER);
    if (!dropsUnmatched) {
      return Explanation.of(
          "a " + join.type().label() + " join does not let Spark prune " + scan.name(),
          "an INNER join, if the unmatched rows of " + scan.name() + " are not needed");
    }
    if (!Shapes.isFiltered(other.node())) {
      boolean inMemory =
          other.node().inputs().stream()
              .anyMatch(
                  input -> input instanceof Scan rows && rows.operator().equals("LocalTableScan"));
      return Explanation.of(
          "dynamic pruning needs a selective filter on the other side, and the plan has none on "
              + other.name(),
          inMemory
              ? "a declared size or a stored fixture for "
                  + other.name()
                  + ": Spark evaluates filters on rows in memory before planning"
              : "a filter on " + other.name());
    }
    return plan.settings().has(Feature.EXCHANGE_REUSE)
        ? Explanation.UNKNOWN
        : Switches.off(Feature.EXCHANGE_REUSE);
  }

  public static Explanation whyPrunedDynamically(Scan scan) {
    return Explanation.of(
        "a join on "
            + String.join(", ", scan.filters().dynamic())
            + " has a filtered other side, whose keys Spark prunes "
            + scan.name()
            + " with",
        Feature.DYNAMIC_PRUNING.key() + "=false");
  }

  public static Explanation whyRead(Plan plan, Scan scan, List<String> surplus) {
    Optional<Node> opaque =
        Shapes.above(plan, scan)
            .filter(node -> node.operator().equals("DeserializeToObject"))
            .findFirst();
    if (opaque.isPresent()
        || scan.filters().blocked().stream()
            .anyMatch(filter -> filter.cause() == BlockedFilter.Cause.LAMBDA)) {
      return Explanation.of(
          "a typed lambda takes whole objects, so Spark cannot see which columns it uses",
          "select(...) before the lambda");
    }
    if (!plan.settings().has(Feature.NESTED_PRUNING)
        && surplus.stream().anyMatch(column -> column.contains("."))) {
      return Switches.off(Feature.NESTED_PRUNING);
    }
    Set<String> joined =
        Shapes.joinsAbove(plan, scan).stream()
            .flatMap(place -> place.join().keyColumns().stream())
            .filter(key -> scan.name().equals(key.table()))
            .map(Column::name)
            .collect(toSet());
    Set<String> filtered =
        Stream.concat(
                scan.filters().pushedColumns().stream(),
                scan.filters().blocked().stream().flatMap(filter -> filter.columns().stream()))
            .collect(toSet());
    Map<String, List<String>> byUse =
        surplus.stream()
            .collect(
                groupingBy(
                    column ->
                        joined.contains(column)
                            ? "a join needs "
                            : filtered.contains(column)
                                ? "a filter needs "
                                : "the query selects or computes with ",
                    TreeMap::new,
                    Collectors.toList()));
    return new Explanation(
        byUse.entrySet().stream()
            .map(
                use ->
                    use.getKey()
                        + use.getValue().stream().limit(12).collect(joining(", "))
                        + (use.getValue().size() > 12 ? " and more" : ""))
            .toList(),
        List.of("selecting only the columns that are needed, or adding these to readsOnly"));
  }

  public static Explanation whyBlocked(Input input, BlockedFilter filter) {
    String kept = " keeps " + filter.text() + " from the scan of " + input.name();
    String column = filter.columns().get(0);
    return switch (filter.cause()) {
      case CAST ->
          Explanation.of(
              "the cast to " + filter.culprit() + kept,
              "comparing " + column + " as it is, with a value of its own type");
      case FUNCTION ->
          Explanation.of(
              "the function " + filter.culprit() + kept,
              "comparing the bare column " + column + " with a value");
      case UDF ->
          Explanation.of(
              (filter.culprit().equals("UDF") ? "a UDF" : "the UDF " + filter.culprit()) + kept,
              "a comparison of the bare column " + column + ", instead of the UDF or beside it");
      case LAMBDA ->
          Explanation.of(
              "the lambda of a typed "
                  + filter.culprit()
                  + ", which Spark cannot look into,"
                  + kept,
              "filtering with a Column expression, before any lambda");
      case RANDOM ->
          Explanation.of(
              "the nondeterministic " + filter.culprit() + "()" + kept,
              "filtering before " + filter.culprit() + "() is computed");
      case TWO_COLUMNS ->
          Explanation.of(
              filter.text()
                  + " compares columns with each other, and a source takes only comparisons with a value",
              "a further filter that compares " + column + " with a value");
      case OPERATOR ->
          Explanation.of(
              "the " + filter.culprit() + " below the filter" + kept,
              "filtering before the " + filter.culprit() + ", if that gives the same rows");
      case FORMAT ->
          filter.culprit().equals(BlockedFilter.INT96)
              ? Explanation.of(
                  "Parquet skips nothing by "
                      + column
                      + ", since this session writes timestamps as INT96",
                  "spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS, if production's files are written so")
              : Explanation.of(
                  "the "
                      + filter.culprit()
                      + " reader drops "
                      + filter.text()
                      + ": it has no such filter for this type or collation, or the setting for it is off",
                  "an equality or a range on a column of a plain type");
      case SOURCE ->
          Explanation.of(
              "the source of " + input.name() + " does not take " + filter.text(),
              "a plain comparison of " + column + " with a value");
    };
  }

  private static Explanation whyNoFilter(Scan scan, String column, List<Filter> reached) {
    Explanation blocked =
        Explanation.ofEach(
            scan.filters().blocked().stream()
                .filter(filter -> filter.columns().contains(column))
                .toList(),
            filter -> whyBlocked(scan, filter));
    boolean inferred = reached.stream().anyMatch(filter -> filter.columns().contains(column));
    return blocked.or(
        Explanation.of(
            inferred
                ? "the only filter on "
                    + column
                    + " is a not-null check"
                    + (scan.layout().partitionColumns().contains(column)
                        ? ", which keeps every real partition"
                        : " that Spark inferred")
                : "no filter on " + column + " alone applies to " + scan.name(),
            "a filter that compares " + column + " with a value"));
  }

  private static Explanation notPartitioned(Scan scan, String column) {
    List<String> partitions = scan.layout().partitionColumns();
    return partitions.isEmpty()
        ? Explanation.of(
            scan.name() + " is not partitioned",
            "a fixture that is partitioned by " + column + ", if production is")
        : Explanation.of(
            scan.name()
                + " is partitioned by "
                + String.join(", ", partitions)
                + ", not by "
                + column,
            "filtering or joining on " + String.join(" or ", partitions));
  }
}
