package io.github.planassert.internal.report;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.text.Words;

/** The changes to one baseline, as a failing test tells them. */
public final class ChangesText {
  private static final int MOST_CHANGES = 10;
  private static final int MOST_LINES = 45;
  private static final int LONGEST_LINE = 400;

  private ChangesText() {}

  public static String of(Entry entry) {
    String changes =
        entry.changes().stream()
            .limit(MOST_CHANGES)
            .map(
                change ->
                    Words.oneLine(change.inOneLine(), LONGEST_LINE)
                        + part("Why", change.why())
                        + part("Try", change.remedy())
                        + part("With it", Words.list(change.consequences(), 4)))
            .distinct()
            .collect(joining("\n"));
    int more = entry.changes().size() - MOST_CHANGES;
    return (changes
                + (more > 0 ? "\n... " + Words.count(more, "more change") + " in the report" : "")
                + (entry.unsized().isEmpty()
                    ? ""
                    : "\n"
                        + Words.oneLine(
                            "Counted as 100 GB, for want of a size: "
                                + Words.list(entry.unsized(), 4)
                                + ".",
                            LONGEST_LINE)))
            .indent(2)
        + "\n"
        + indented(entry.diff());
  }

  /** The first lines of a plan or a diff. */
  public static String indented(String lines) {
    return Words.firstLines(lines, MOST_LINES, LONGEST_LINE).indent(2).stripTrailing();
  }

  private static String part(String title, String text) {
    return text.isEmpty() ? "" : "\n  " + title + ": " + Words.oneLine(text, LONGEST_LINE) + ".";
  }
}
