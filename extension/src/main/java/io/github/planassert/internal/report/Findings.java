package io.github.planassert.internal.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.change.Verdict;
import io.github.planassert.internal.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What a report has to say, for the Markdown and the console alike. */
final class Findings {
  private static final int MOST_NAMED = 2;

  /**
   * One line of code, however many tests reach it.
   *
   * @param item the costliest of its changes
   * @param entries the baselines that it changes, the one of that change first
   * @param others the texts of its further changes
   */
  record Row(Entry.Item item, List<Entry> entries, List<String> others) {}

  private record Found(Entry entry, Entry.Item item) {}

  private final List<Entry> baselines;

  Findings(Report report) {
    baselines = report.baselines();
  }

  List<Entry> where(Predicate<Entry> test) {
    return baselines.stream().filter(test).toList();
  }

  /**
   * The changes that fail a test, or would have if they were not accepted. The costliest come
   * first.
   */
  List<Row> rows() {

    Map<Object, List<Found>> byLine = new LinkedHashMap<>();
    baselines.stream()
        .flatMap(
            entry ->
                entry.changes().stream()
                    .filter(
                        item -> entry.verdict().fails() ? item.verdict().fails() : entry.failed())
                    .map(item -> new Found(entry, item)))
        .sorted(
            comparing((Found found) -> found.item().verdict())

                // A danger can save CPU time, and then ranks by its data.
                .thenComparing(found -> -Math.max(found.item().weight(), found.item().bytes()))
                .thenComparing(found -> -found.item().weight()))
        .forEach(
            found ->
                byLine
                    .computeIfAbsent(
                        requireNonNullElse(found.item().location(), found.item().text()),
                        unused -> new ArrayList<>())
                    .add(found));
    return byLine.values().stream()
        .map(
            same ->
                new Row(
                    same.get(0).item(),
                    entriesOf(same),
                    same.stream().map(found -> found.item().text()).distinct().skip(1).toList()))
        .toList();
  }

  /** Two modules can have equal entries. */
  private static List<Entry> entriesOf(List<Found> found) {
    Set<Entry> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return found.stream().map(Found::entry).filter(seen::add).toList();
  }

  /** Those that have changed, and are no worse. */
  List<Entry> passing() {
    return where(
        entry -> !entry.changes().isEmpty() && !entry.failed() && !entry.verdict().fails());
  }

  /** Which jobs cost more or less, and by how much. */
  String answer() {
    List<Entry> worse = where(entry -> entry.verdict() == Verdict.REGRESSION);
    List<Entry> unsure = where(entry -> entry.verdict() == Verdict.CANNOT_TELL);
    List<Entry> better = where(entry -> entry.verdict() == Verdict.IMPROVEMENT);
    List<String> parts = new ArrayList<>();
    if (!worse.isEmpty()) {
      parts.add(
          jobs(worse, worse.stream().allMatch(Findings::showsInWork) ? "cost more" : "are worse"));
    }
    if (!unsure.isEmpty()) {
      parts.add(
          "cannot tell what the change to "
              + Words.list(unsure.stream().map(Entry::job).toList(), MOST_NAMED)
              + " costs");
    }
    if (!better.isEmpty()) {
      parts.add(
          jobs(
              better,
              better.stream().allMatch(Findings::showsInWork) ? "cost less" : "are better"));
    }
    long toAccept = where(entry -> entry.failed() && !entry.verdict().fails()).size();
    if (toAccept > 0) {
      parts.add(Words.count(toAccept, "baseline") + " to accept");
    }
    return parts.isEmpty() ? whenAllIsWell() : String.join("; ", parts);
  }

  /** Such as {@code 9 baselines: 1 failed, 8 unchanged}. */
  String tally() {
    Map<String, Long> counts = new LinkedHashMap<>();
    baselines.forEach(entry -> counts.merge(standingOf(entry), 1L, Long::sum));
    return Words.count(baselines.size(), "baseline")
        + (counts.isEmpty()
            ? ""
            : counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", ", ": ", "")));
  }

  private String whenAllIsWell() {
    long added = where(entry -> entry.status() == Entry.Status.ADDED).size();
    long removed = where(entry -> entry.status() == Entry.Status.REMOVED).size();
    long compared =
        where(entry -> entry.status() == Entry.Status.UNCHANGED || entry.work() != null).size();
    if (compared == 0) {
      return (added == 0 ? "" : Words.count(added, "new baseline") + "; ") + "nothing was compared";
    }
    return passing().isEmpty()
            && added + removed == 0
            && where(entry -> entry.status() == Entry.Status.MISSING).isEmpty()
        ? "no changes"
        : "no job costs more";
  }

  private static String jobs(List<Entry> entries, String verb) {
    if (entries.size() == 1) {
      Entry only = entries.get(0);
      return only.job() + (showsInWork(only) ? " takes " : " has ") + effectOn(only);
    }
    return entries.size()
        + " jobs "
        + verb
        + ": "
        + Words.list(
            entries.stream()
                .sorted(
                    comparing((Entry entry) -> !showsInWork(entry))
                        .thenComparing(
                            entry -> -Math.abs(Math.log(requireNonNull(entry.work()).ratio()))))
                .map(entry -> entry.job() + " (" + effectOn(entry) + ")")
                .toList(),
            MOST_NAMED);
  }

  /** A hazard can come or go with little change in CPU time. */
  private static boolean showsInWork(Entry entry) {
    Effort work = requireNonNull(entry.work());
    return entry.verdict().fails() ? work.rises() : work.falls();
  }

  private static String effectOn(Entry entry) {
    return showsInWork(entry)
        ? requireNonNull(entry.work()).inWords()
        : entry.verdict().fails() ? "a regression" : "an improvement";
  }

  private static String standingOf(Entry entry) {
    return entry.failed()
        ? "failed"
        : switch (entry.status()) {
          case CHANGED -> "changed and passed";
          case ACCEPTED -> "changed and accepted";
          case MISSING -> "missing, for next to no work";
          case ADDED -> "new";
          case REMOVED -> "removed";
          default -> "unchanged";
        };
  }
}
