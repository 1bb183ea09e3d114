package io.github.planassert.internal.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Lays out a failure: what was expected and found, where, why, and what to try. */
public final class FailureText {
  private static final int MOST_REASONS = 8;
  private static final int LONGEST_LINE = 700;

  private FailureText() {}

  public static String of(String headline, String picture, List<String> why, List<String> tries) {
    return Stream.of(
            Words.oneLine(headline, LONGEST_LINE),
            picture,
            (part("Why: ", why) + "\n" + part("Try: ", tries)).strip())
        .filter(text -> !text.isEmpty())
        .collect(joining("\n\n"));
  }

  private static String part(String title, List<String> lines) {
    if (lines.isEmpty()) {
      return "";
    }
    String text =
        lines.stream()
            .distinct()
            .map(line -> Words.oneLine(line, LONGEST_LINE) + ".")
            .collect(joining("\n"));
    return title
        + Words.firstLines(text, MOST_REASONS, Integer.MAX_VALUE)
            .replace("\n", "\n" + " ".repeat(title.length()));
  }
}
