package io.github.planassert.internal.text;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;

/** Keeps lists and names short enough for a message. */
public final class Words {
  private Words() {}

  public static String list(Collection<?> items) {
    return list(items, 12);
  }

  public static String list(Collection<?> items, int most) {
    String shown = items.stream().limit(most).map(String::valueOf).collect(joining(", "));
    return items.size() > most ? shown + " and " + (items.size() - most) + " more" : shown;
  }

  /** Such as {@code 1 join} and {@code 2 joins}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  public static String oneLine(String text, int longest) {
    String line = text.replaceAll("[\\p{Cntrl}\\u0085\\u2028\\u2029]", " ");
    return line.length() <= longest ? line : line.substring(0, longest) + "...";
  }

  /** The first lines of a text, and a note of how many follow. */
  public static String firstLines(String text, int most, int longest) {
    List<String> lines = text.lines().toList();
    String shown =
        lines.stream().limit(most).map(line -> oneLine(line, longest)).collect(joining("\n"));
    return lines.size() > most ? shown + "\n... " + count(lines.size() - most, "more line") : shown;
  }
}
