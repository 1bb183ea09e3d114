package io.github.planassert.internal.change;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Kind;
import io.github.planassert.internal.baseline.Pairing;
import io.github.planassert.internal.baseline.Reach;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.change.Change.Topic;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Scan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares the scans of two plans, matched by their tables. */
final class ScanChanges {
  private static final double LARGE = 1L << 30;

  private final Prices prices;
  private final Pairing scans;
  private final List<Change> changes = new ArrayList<>();

  private ScanChanges(List<Step> before, List<Step> after, Prices prices) {
    this.prices = prices;
    Set<String> were = before.get(0).tables();
    Set<String> are = after.get(0).tables();
    scans =
        Pairing.among(
                before,
                after,
                step -> step.is(Kind.SCAN),
                List.of(
                    Step::toString, scan -> List.of(scan.name(), scan.get(Fact.READS)), Step::name))
            .and(
                (was, now) ->
                    !are.contains(was.name())
                        && !were.contains(now.name())
                        && !Collections.disjoint(was.get(Fact.READS), now.get(Fact.READS)));
  }

  static List<Change> between(List<Step> before, List<Step> after, Prices prices) {
    ScanChanges found = new ScanChanges(before, after, prices);
    found.compareReuse(before, after);
    found.scans.pairs().forEach(pair -> found.compare(pair.before(), pair.after()));
    found
        .scans
        .added()
        .forEach(
            scan ->
                found.changes.add(
                    prices.priced(Topic.SCAN, "new scan of " + scan.name(), null, scan).on("")));
    found
        .scans
        .gone()
        .forEach(
            scan ->
                found.changes.add(
                    prices
                        .priced(Topic.SCAN, "a scan of " + scan.name() + " is gone", scan, null)
                        .on("")));
    return found.changes;
  }

  private void compare(Step before, Step scan) {
    List<Change> own = new ArrayList<>();
    if (!before.name().equals(scan.name())) {
      own.add(
          Change.of(
                  Topic.SCAN,
                  "reads " + scan.name() + " in the place of " + before.name(),
                  before,
                  scan)
              .on(""));
    }
    Map<String, Reach> reachBefore = reachOf(before);
    Map<String, Reach> reach = reachOf(scan);
    compareSaving(
        before, scan, Topic.PRUNING, "partition pruning", step -> reachOf(step).keySet(), own);
    reach.forEach(
        (column, now) -> {
          Reach was = reachBefore.getOrDefault(column, now);
          if (was != now) {
            own.add(
                Change.of(
                        Topic.PRUNING,
                        "the filter on "
                            + column
                            + " went from "
                            + words(was)
                            + " to "
                            + words(now),
                        before,
                        scan)
                    .about(column)
                    .lossIf(now == Reach.OPEN_RANGE && isLarge(scan)));
          }
        });
    compareSaving(
        before,
        scan,
        Topic.DYNAMIC_PRUNING,
        "dynamic pruning",
        step -> step.get(Fact.PRUNES_DYNAMICALLY),
        own);
    boolean onlyGains = scan.get(Fact.PUSHES).containsAll(before.get(Fact.PUSHES));
    List<Change> pushdown = new ArrayList<>();
    compareSaving(
        before, scan, Topic.PUSHDOWN, "pushdown", step -> step.get(Fact.PUSHES), pushdown);
    // The first change is charged with the scan's work, and a new filter adds none.
    own.addAll(onlyGains ? List.of() : pushdown);
    compareSaving(before, scan, Topic.BUCKETS, "buckets", step -> step.get(Fact.BUCKETS), own);
    compareColumns(before, scan, own);
    own.addAll(onlyGains ? pushdown : List.of());
    if (!own.isEmpty()) {
      Change first = prices.priced(own.get(0), List.of(before), List.of(scan));
      // What a filter lets through is not the doing of its column.
      boolean byFilter =
          first.topic() == Topic.COLUMNS
              && !before.get(Fact.FILTERS).equals(scan.get(Fact.FILTERS));
      own.set(0, byFilter ? first.costing(first.extra(), 0) : first);
    }
    changes.addAll(own);
  }

  static String words(Reach reach) {
    return switch (reach) {
      case ONE -> "one value";
      case LIST -> "a list";
      case CLOSED_RANGE -> "a closed range";
      case OPEN_RANGE -> "an open range";
    };
  }

  private boolean isLarge(Step scan) {
    return prices.after().rowsOf(scan).stored() >= LARGE;
  }

  private static Map<String, Reach> reachOf(Step scan) {
    Map<String, Reach> byColumn = new TreeMap<>();
    scan.get(Fact.PRUNES)
        .forEach(
            pruned ->
                byColumn.put(
                    pruned.column(), requireNonNullElse(pruned.reach(), Reach.OPEN_RANGE)));
    return byColumn;
  }

  private void compareSaving(
      Step before,
      Step scan,
      Topic topic,
      String saving,
      Function<Step, Collection<String>> columns,
      List<Change> own) {
    List<String> gained = Pairing.without(columns.apply(scan), columns.apply(before));
    boolean prunesMore = !reachOf(before).keySet().containsAll(reachOf(scan).keySet());
    for (String column : Pairing.without(columns.apply(before), columns.apply(scan))) {
      // Nothing is lost if the query now picks its rows by another column.
      boolean isReplaced =
          (!gained.isEmpty() || (topic == Topic.PUSHDOWN && prunesMore))
              && !isBlocked(scan, column);
      own.add(
          Change.of(topic, "lost " + saving + " on " + column, before, scan)
              .about(column)
              .lossIf(!isReplaced && isLarge(scan)));
    }
    gained.forEach(
        column ->
            own.add(
                Change.of(topic, "gained " + saving + " on " + column, before, scan)
                    .about(column)));
  }

  private static boolean isBlocked(Step step, String column) {
    return step.live()
        .filter(
            live ->
                live.node() instanceof Scan scan
                    && scan.blockedFilters().stream()
                        .anyMatch(filter -> filter.columns().contains(column)))
        .isPresent();
  }

  private void compareColumns(Step before, Step scan, List<Change> own) {
    boolean readAll = before.get(Fact.READS).contains(Fact.ALL_COLUMNS);
    boolean readsAll = scan.get(Fact.READS).contains(Fact.ALL_COLUMNS);
    if (readAll != readsAll) {
      own.add(
          Change.of(
              Topic.COLUMNS,
              readsAll
                  ? "reads every column, where it read " + before.get(Fact.READS).size()
                  : "no longer reads every column",
              before,
              scan));
      return;
    }
    List<String> more =
        readsAll
            ? Pairing.without(before.get(Fact.WITHOUT), scan.get(Fact.WITHOUT))
            : Pairing.without(scan.get(Fact.READS), readsOf(before, scans.gone()));
    List<String> fewer =
        readsAll
            ? Pairing.without(scan.get(Fact.WITHOUT), before.get(Fact.WITHOUT))
            : Pairing.without(before.get(Fact.READS), readsOf(scan, scans.added()));
    if (!more.isEmpty()) {
      own.add(
          Change.of(
                  Topic.COLUMNS,
                  "reads " + Words.count(more.size(), "more column") + ": " + Words.list(more, 6),
                  before,
                  scan)
              .about(more.get(0)));
    }
    if (!fewer.isEmpty()) {
      own.add(Change.of(Topic.COLUMNS, "no longer reads " + Words.list(fewer, 6), before, scan));
    }
  }

  /** What one scan read, several may read now, and the reverse. */
  private static List<String> readsOf(Step scan, List<Step> unpaired) {
    return Stream.concat(
            Stream.of(scan), unpaired.stream().filter(other -> other.name().equals(scan.name())))
        .flatMap(step -> step.get(Fact.READS).stream())
        .toList();
  }

  /** Reuse is lost where a reused exchange is gone and its tables are scanned again. */
  private void compareReuse(List<Step> before, List<Step> after) {
    Set<String> told = new HashSet<>();
    for (Step reused :
        Pairing.among(
                before, after, step -> step.is(Kind.REUSED), List.of(Step::toString, Step::tables))
            .gone()) {
      scans.added().stream()
          .filter(scan -> reused.tables().contains(scan.name()))
          .max(comparing(scan -> prices.after().rowsOf(scan).stored()))
          .filter(unused -> told.add(reused.toString()))
          .ifPresent(
              scan ->
                  changes.add(
                      Change.of(
                              Topic.REUSE,
                              "lost reuse of a "
                                  + reused.one(Fact.REUSES).map(Fact::word).orElse("step"),
                              reused,
                              scan)
                          .on(Change.names(reused.tables()))
                          .lossIf(isLarge(scan))));
    }
  }
}
