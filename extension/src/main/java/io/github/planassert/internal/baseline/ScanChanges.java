package io.github.planassert.internal.baseline;

import static java.util.Objects.requireNonNullElse;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares the scans of two plans, matched by their tables. */
final class ScanChanges {
  private final List<Change> changes = new ArrayList<>();

  private ScanChanges() {}

  static List<Change> between(List<Step> before, List<Step> after) {
    ScanChanges comparison = new ScanChanges();
    Pairing scans =
        Pairing.among(
            before,
            after,
            step -> step.is(Kind.SCAN),
            List.of(
                Step::toString, scan -> List.of(scan.name(), scan.get(Fact.READS)), Step::name));
    comparison.compareReuse(before, after, scans);
    scans.pairs().forEach(pair -> comparison.compare(pair.before(), pair.after(), scans));
    scans
        .added()
        .forEach(
            scan ->
                comparison.changes.add(
                    Change.at(scan, Verdict.REGRESSION, Topic.SCAN, "new scan of " + scan.name())));
    scans
        .gone()
        .forEach(
            scan ->
                comparison.changes.add(
                    Change.at(
                            scan,
                            Verdict.IMPROVEMENT,
                            Topic.SCAN,
                            "a scan of " + scan.name() + " is gone")
                        .gone()));
    return comparison.changes;
  }

  /** What one scan read, several may read now, and the reverse. */
  private static List<String> readsOf(Step scan, List<Step> unpaired) {
    return Stream.concat(
            Stream.of(scan), unpaired.stream().filter(other -> other.name().equals(scan.name())))
        .flatMap(step -> step.get(Fact.READS).stream())
        .toList();
  }

  private void compare(Step before, Step scan, Pairing scans) {
    Map<String, Reach> reachBefore = reachOf(before);
    Map<String, Reach> reach = reachOf(scan);
    compareSaving(scan, Topic.PUSHDOWN, "pushdown", before.get(Fact.PUSHES), scan.get(Fact.PUSHES));
    compareSaving(scan, Topic.PRUNING, "partition pruning", reachBefore.keySet(), reach.keySet());
    compareSaving(
        scan,
        Topic.DYNAMIC_PRUNING,
        "dynamic pruning",
        before.get(Fact.PRUNES_DYNAMICALLY),
        scan.get(Fact.PRUNES_DYNAMICALLY));
    compareSaving(scan, Topic.BUCKETS, "buckets", before.get(Fact.BUCKETS), scan.get(Fact.BUCKETS));
    reach.forEach(
        (column, now) -> {
          Reach was = reachBefore.getOrDefault(column, now);
          if (was != now) {
            add(
                scan,
                Verdict.of(0, now.compareTo(was)),
                Topic.PRUNING,
                "the filter on "
                    + column
                    + " went from "
                    + Fact.word(was)
                    + " to "
                    + Fact.word(now),
                "");
          }
        });
    compareColumns(before, scan, scans);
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

  private void compareColumns(Step before, Step scan, Pairing scans) {
    boolean readAll = before.get(Fact.READS).contains(Fact.ALL_COLUMNS);
    boolean readsAll = scan.get(Fact.READS).contains(Fact.ALL_COLUMNS);
    if (readAll != readsAll) {
      add(
          scan,
          readsAll ? Verdict.REGRESSION : Verdict.IMPROVEMENT,
          Topic.COLUMNS,
          readsAll
              ? "reads every column, where it read "
                  + Words.count(before.get(Fact.READS).size(), "column")
              : "no longer reads every column",
          "");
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
      // A column that only a new filter needs is the price of that filter.
      add(
          scan,
          Pairing.without(scan.get(Fact.PUSHES), before.get(Fact.PUSHES)).containsAll(more)
              ? Verdict.NEUTRAL
              : Verdict.REGRESSION,
          Topic.COLUMNS,
          "reads " + Words.count(more.size(), "more column") + ": " + Words.list(more),
          more.get(0));
    }
    if (!fewer.isEmpty()) {
      add(
          scan,
          Verdict.IMPROVEMENT,
          Topic.COLUMNS,
          "no longer reads " + Words.list(fewer),
          Pairing.without(before.get(Fact.PUSHES), scan.get(Fact.PUSHES)).containsAll(fewer)
              ? fewer.get(0)
              : "");
    }
  }

  private void compareSaving(
      Step scan, Topic topic, String saving, Collection<String> before, Collection<String> after) {
    Pairing.without(before, after)
        .forEach(
            column ->
                add(scan, Verdict.REGRESSION, topic, "lost " + saving + " on " + column, column));
    Pairing.without(after, before)
        .forEach(
            column ->
                add(
                    scan,
                    Verdict.IMPROVEMENT,
                    topic,
                    "gained " + saving + " on " + column,
                    column));
  }

  /** Reuse is lost where a reused exchange is gone and its tables are scanned again. */
  private void compareReuse(List<Step> before, List<Step> after, Pairing scans) {
    Set<String> told = new HashSet<>();
    Pairing.among(
            before, after, step -> step.is(Kind.REUSED), List.of(Step::toString, Step::tables))
        .gone()
        .stream()
        .filter(reused -> told.add(reused.toString()))
        .forEach(
            reused ->
                scans.added().stream()
                    .filter(scan -> reused.tables().contains(scan.name()))
                    .findFirst()
                    .ifPresent(
                        scan ->
                            changes.add(
                                Change.at(
                                    scan,
                                    Verdict.REGRESSION,
                                    Topic.REUSE,
                                    JoinChanges.names(reused.tables())
                                        + ": lost reuse of its "
                                        + reused
                                            .one(Fact.REUSES)
                                            .map(Fact::word)
                                            .orElse("work")))));
  }

  private void add(Step scan, Verdict verdict, Topic topic, String text, String column) {
    changes.add(Change.at(scan, verdict, topic, scan.name() + ": " + text).about(column));
  }
}
