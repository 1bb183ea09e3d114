package io.github.planassert.internal.report;

import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.report.Entry.Status;
import io.github.planassert.internal.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;

/** Writes the report for a reviewer, small enough for a pull-request comment. */
final class Markdown {
  /** Leaves room under 60,000 characters for the list of what was left out. */
  private static final int BUDGET = 52_000;

  private static final int MOST_CHANGES = 12;
  private static final int MOST_DIFF_LINES = 60;
  private static final int MOST_OBSOLETE = 20;

  private Markdown() {}

  static String of(Report report) {
    List<Entry> changed =
        report.baselines().stream().filter(entry -> entry.status() != Status.UNCHANGED).toList();
    // The same change in many tests stands once, under the first of them.
    Map<List<Object>, Set<Entry>> testsByChange = new HashMap<>();
    changed.forEach(
        entry ->
            entry
                .changes()
                .forEach(
                    change ->
                        testsByChange
                            .computeIfAbsent(
                                identityOf(change),
                                unused -> Collections.newSetFromMap(new IdentityHashMap<>()))
                            .add(entry)));
    Set<List<Object>> told = new HashSet<>();
    List<Entry> notable = new ArrayList<>();
    for (Entry entry : changed) {
      List<Entry.Item> fresh =
          entry.changes().stream().filter(change -> !told.contains(identityOf(change))).toList();
      fresh.forEach(change -> told.add(identityOf(change)));
      if (entry.changes().isEmpty() || !fresh.isEmpty()) {
        notable.add(
            new Entry(
                entry.test(),
                entry.file(),
                entry.status(),
                fresh,
                entry.problem(),
                entry.diff(),
                entry.picture()));
      }
    }
    StringBuilder text =
        new StringBuilder(
            headline(
                report,
                changed,
                notable.stream().mapToLong(entry -> entry.count(Verdict.REGRESSION)).sum()));
    // Every summary gets its room before any picture does.
    List<String> summaries =
        notable.stream()
            .map(
                entry ->
                    summary(
                        entry,
                        change -> testsByChange.getOrDefault(identityOf(change), Set.of()).size()))
            .toList();
    String guard = report.guard() == null ? "" : report.guard().toMarkdown();
    int room = BUDGET - guard.length();
    // In a first run the hazards are the news, and hundreds of new baselines are not.
    boolean guardFirst = notable.stream().allMatch(entry -> entry.changes().isEmpty());
    text.append(guardFirst ? guard : "");
    int shown = 0;
    while (shown < summaries.size() && summaries.get(shown).length() <= room) {
      room -= summaries.get(shown++).length();
    }
    int withoutDetails = 0;
    for (int i = 0; i < shown; i++) {
      String details = details(notable.get(i));
      boolean fits = details.length() <= room;
      text.append(summaries.get(i)).append(fits ? details : "");
      room -= fits ? details.length() : 0;
      withoutDetails += fits ? 0 : 1;
    }
    if (shown < notable.size() || withoutDetails > 0) {
      text.append("\n**Left out** for length: ")
          .append(Words.count(notable.size() - shown, "baseline"))
          .append(", and the picture and diff of ")
          .append(withoutDetails)
          .append(" more. `report.json` has them all.\n");
    }
    return text.append(guardFirst ? "" : guard).append(obsolete(report.obsolete())).toString();
  }

  private static List<Object> identityOf(Entry.Item change) {
    return List.of(change.verdict(), change.located());
  }

  private static String headline(Report report, List<Entry> notable, long regressions) {
    long failed = notable.stream().filter(entry -> entry.status().failed()).count();
    String verdict =
        notable.isEmpty()
            ? "no changes"
            : regressions > 0
                ? Words.count(regressions, "regression")
                : failed > 0 ? Words.count(failed, "baseline") + " to accept" : "no regressions";
    return "## Spark plans: "
        + verdict
        + "\n\n"
        + Words.count(report.baselines().size(), "baseline")
        + ": "
        + failed
        + " failed, "
        + (notable.size() - failed)
        + " changed and accepted, "
        + (report.baselines().size() - notable.size())
        + " unchanged.\n"
        + (failed == 0
            ? ""
            : "\nIf the changes are intended, accept them and commit the files:\n\n"
                + fenced("sh", report.acceptCommand()));
  }

  private static String summary(Entry entry, ToIntFunction<Entry.Item> tests) {
    StringBuilder text =
        new StringBuilder(
            "\n### "
                + escape(entry.test(), 200)
                + switch (entry.status()) {
                  case MISSING -> ": no baseline";
                  case INVALID -> ": unreadable baseline";
                  case ACCEPTED -> " (accepted)";
                  case ADDED -> ": new baseline";
                  case REMOVED -> ": baseline removed";
                  case CHANGED, UNCHANGED -> "";
                }
                + "\n\n");
    if (!entry.problem().isEmpty()) {
      text.append(escape(entry.problem(), 400)).append('\n');
    }
    entry.changes().stream()
        .limit(MOST_CHANGES)
        .forEach(
            change -> {
              String label =
                  change.verdict() == Verdict.REGRESSION
                      ? "**Regression**"
                      : change.verdict() == Verdict.IMPROVEMENT ? "Improvement" : "Neutral";
              text.append("- ")
                  .append(label)
                  .append(": ")
                  .append(escape(change.located(), 300))
                  .append(
                      tests.applyAsInt(change) > 1
                          ? " (in " + tests.applyAsInt(change) + " tests)"
                          : "")
                  .append(change.why().isEmpty() ? "" : "\n  - Why: " + escape(change.why(), 500))
                  .append(
                      change.remedy().isEmpty() ? "" : "\n  - Try: " + escape(change.remedy(), 300))
                  .append(
                      change.consequences().isEmpty()
                          ? ""
                          : "\n  - With it: " + escape(Words.list(change.consequences(), 4), 500))
                  .append('\n');
            });
    if (entry.changes().size() > MOST_CHANGES) {
      text.append("- ")
          .append(Words.count(entry.changes().size() - MOST_CHANGES, "more change"))
          .append(" in `report.json`\n");
    }
    return text.toString();
  }

  private static String details(Entry entry) {
    return entry.diff().isEmpty()
        ? ""
        : "\n"
            + fenced("mermaid", entry.picture())
            + "\n<details><summary>Diff</summary>\n\n"
            + fenced("diff", Words.firstLines(entry.diff(), MOST_DIFF_LINES, 200))
            + "\n</details>\n";
  }

  private static String obsolete(List<String> files) {
    if (files.isEmpty()) {
      return "";
    }
    String list = Words.firstLines(String.join("\n", files), MOST_OBSOLETE, 250);
    return "\n### Baselines whose test no longer exists\n\nDelete these files if the tests are gone for good.\n\n"
        + fenced("text", list);
  }

  static String fenced(String language, String content) {
    int longestRun =
        Pattern.compile("`+")
            .matcher(content)
            .results()
            .mapToInt(run -> run.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longestRun + 1));
    return fence + language + "\n" + content + "\n" + fence + "\n";
  }

  /**
   * GitHub finds mentions, references and links after unescaping, so those get an invisible gap.
   */
  static String escape(String text, int longest) {
    return Words.oneLine(text, longest)
        .replaceAll("[\\\\`*\\[\\]<>&|~$!#]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])", "\\\\$0")
        .replaceAll("@|#|:(?=\\S)|www(?=\\.)", "$0&#8203;");
  }
}
