package io.github.planassert.internal.baseline;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import io.github.planassert.internal.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Shows how the texts of two baselines differ. */
public final class Diffs {
  private static final int LONG_LINE = 160;
  private static final int MOST_LINES = 2_000;
  private static final int KEPT = 30;

  private Diffs() {}

  /** A unified diff, in which a long line keeps its start and the part that differs. */
  public static String of(Baseline stored, Baseline now) {
    String before = readable(stored);
    String after = readable(now);
    // A diff takes the square of the lines that differ, and nobody reads that many.
    long same =
        IntStream.range(0, Math.max(0, Arrays.mismatch(before.toCharArray(), after.toCharArray())))
            .filter(i -> before.charAt(i) == '\n')
            .count();
    List<String> original = before.lines().limit(same + MOST_LINES).toList();
    List<String> lines =
        new ArrayList<>(
            UnifiedDiffUtils.generateUnifiedDiff(
                "baseline",
                "plan",
                original,
                DiffUtils.diff(original, after.lines().limit(same + MOST_LINES).toList()),
                2));
    List<String> whole = List.copyOf(lines);
    for (int i = 2; i < lines.size(); i++) {
      String line = whole.get(i);
      if (line.length() > LONG_LINE) {
        String opposite = line.startsWith("-") ? "+" : line.startsWith("+") ? "-" : "none";
        int shared =
            whole.subList(Math.max(2, i - KEPT), Math.min(whole.size(), i + KEPT)).stream()
                .filter(other -> other.startsWith(opposite))
                .mapToInt(
                    other ->
                        Arrays.mismatch(
                            line.substring(1).stripLeading().toCharArray(),
                            other.substring(1).stripLeading().toCharArray()))
                .max()
                .orElse(0);
        int indent = line.length() - line.substring(1).stripLeading().length();
        lines.set(
            i,
            Words.oneLine(
                shared < 3 * KEPT
                    ? line
                    : line.substring(0, indent + KEPT)
                        + " ... "
                        + line.substring(indent + shared - KEPT),
                indent + LONG_LINE));
      }
    }
    return String.join("\n", lines);
  }

  /** Its text for a person, with names as they are. */
  public static String readable(Baseline baseline) {
    return baseline
        .text()
        .lines()
        .map(line -> Step.readable(Escapes.decode(line)).replaceAll("\\R", " "))
        .collect(joining("\n", "", "\n"));
  }
}
