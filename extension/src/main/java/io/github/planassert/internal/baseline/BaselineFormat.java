package io.github.planassert.internal.baseline;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.github.planassert.internal.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and writes the text of a baseline file, in any format. */
public final class BaselineFormat {

  private static final Pattern HEADER = Pattern.compile("planassert baseline (\\d{1,9})");
  private static final Pattern LINE = Pattern.compile("( *+)(\\w++)(.*)", Pattern.DOTALL);
  private static final Pattern FACT = Pattern.compile(" ([a-z-]++) \\[([^\\[\\]]*+)]");

  private static final Pattern SPECIAL =
      Pattern.compile("[%,\\[\\]\\p{Cntrl}]|[\\p{javaWhitespace}&&[^ ]]|^ | \\z");
  private static final Pattern CONFLICT = Pattern.compile("(<{7}|={7}|>{7})( .*)?");
  private static final Map<String, Kind> KINDS =
      Arrays.stream(Kind.values()).collect(toMap(kind -> kind.keyword, kind -> kind));
  private static final int MOST_LINES = 20_000;
  private static final int MOST_CHARACTERS = 8_000_000;
  private static final int DEEPEST = 1_000;

  /** A file that cannot be read as a baseline. The message says where and why. */
  public static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean newer;

    Unreadable(String problem, boolean newer) {
      super(problem);
      this.newer = newer;
    }

    /** Whether a later planassert wrote it, so that it must not be overwritten. */
    public boolean isNewer() {
      return newer;
    }
  }

  private record Line(int depth, Step step) {}

  private BaselineFormat() {}

  public static Baseline parse(String text) {
    if (text.length() > MOST_CHARACTERS || text.lines().count() > MOST_LINES) {
      throw new Unreadable(
          "it is past the limit of "
              + MOST_LINES
              + " lines, or of "
              + MOST_CHARACTERS
              + " characters",
          false);
    }
    List<String> lines = text.lines().map(String::stripTrailing).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (CONFLICT.matcher(lines.get(i)).matches()) {
        throw damaged(i, "holds a merge conflict marker");
      }
    }
    int first = (int) lines.stream().takeWhile(String::isEmpty).count();
    int format = formatOf(first, first < lines.size() ? lines.get(first) : "");
    Deque<Line> rest = new ArrayDeque<>();
    for (int i = first + 1; i < lines.size(); i++) {
      if (!lines.get(i).isEmpty()) {
        rest.add(lineAt(i, lines.get(i), rest.isEmpty() ? 0 : rest.getLast().depth() + 1));
      }
    }
    if (rest.isEmpty()) {
      throw cutShort();
    }
    return new Baseline(format, take(rest, 0));
  }

  static String print(Step step) {
    StringBuilder text = new StringBuilder();
    print(step, 0, text);
    return text.toString();
  }

  private static void print(Step step, int depth, StringBuilder text) {
    text.append("  ".repeat(depth)).append(lineOf(step)).append('\n');
    for (Step child : step.children()) {
      print(child, depth + 1, text);
    }
  }

  static String lineOf(Step step) {
    StringBuilder line = new StringBuilder(step.kind().keyword);
    String subject = subjectOf(step);
    if (!subject.isEmpty()) {
      line.append(' ').append(Escapes.encode(subject, SPECIAL).replace("%2C", ","));
    }
    for (Fact<?> fact : Fact.LISTS) {
      if (!step.get(fact).isEmpty()) {
        line.append(' ')
            .append(fact.label)
            .append(
                spell(step, fact)
                    .map(value -> Escapes.encode(value, SPECIAL))
                    .collect(joining(", ", " [", "]")));
      }
    }
    return line.toString();
  }

  static String subjectOf(Step step) {
    return spell(step, step.kind().subject()).findFirst().orElse("");
  }

  private static <T> Stream<String> spell(Step step, Fact<T> fact) {
    return step.get(fact).stream().map(fact::print);
  }

  private static int formatOf(int index, String line) {
    Matcher header = HEADER.matcher(line);
    if (!header.matches() || Integer.parseInt(header.group(1)) == 0) {
      throw damaged(index, "should be \"planassert baseline " + Baseline.FORMAT + "\"");
    }
    if (Integer.parseInt(header.group(1)) > Baseline.FORMAT) {
      throw new Unreadable(
          "it has the newer format "
              + header.group(1)
              + ", and this planassert reads up to format "
              + Baseline.FORMAT,
          true);
    }
    return Integer.parseInt(header.group(1));
  }

  /** Takes the lines of one depth from the start, each with the deeper ones that follow it. */
  private static List<Step> take(Deque<Line> rest, int depth) {
    List<Step> steps = new ArrayList<>();
    while (!rest.isEmpty() && rest.getFirst().depth() == depth) {
      Step step = rest.removeFirst().step().over(take(rest, depth + 1));
      if (step.children().size() < step.kind().leastInputs) {
        throw cutShort();
      }
      steps.add(step);
    }
    return steps;
  }

  private static Line lineAt(int index, String line, int deepestHere) {
    Matcher parts = LINE.matcher(line);
    Kind kind = parts.matches() ? KINDS.get(parts.group(2)) : null;
    if (kind == null) {
      throw damaged(index, "is no operator");
    }
    int depth = parts.group(1).length() / 2;
    if (parts.group(1).length() % 2 != 0
        || depth > deepestHere
        || (depth == 0) != (kind == Kind.QUERY)) {
      throw damaged(index, "is wrongly indented");
    }
    if (depth > DEEPEST) {
      throw damaged(index, "is nested deeper than the limit of " + DEEPEST + " levels");
    }
    return new Line(depth, step(index, kind, parts.group(3)));
  }

  private static Step step(int index, Kind kind, String rest) {
    String subject = FACT.matcher(rest).replaceAll("");
    if (subject.contains("[") || subject.contains("]")) {
      throw damaged(index, "has a list that is not closed");
    }
    Step step =
        withTexts(
            index,
            new Step(kind, null),
            kind.subject(),
            subject.isBlank() ? List.of() : List.of(subject));
    for (Matcher list = FACT.matcher(rest); list.find(); ) {
      String label = list.group(1);
      Fact<?> fact =
          Fact.LISTS.stream()
              .filter(known -> known.label.equals(label))
              .findFirst()
              .orElseThrow(() -> damaged(index, "has the unknown list \"" + label + "\""));
      step = withTexts(index, step, fact, List.of(list.group(2).split(",", -1)));
    }
    return step;
  }

  private static <T> Step withTexts(int index, Step step, Fact<T> fact, List<String> texts) {
    List<T> values = new ArrayList<>();
    for (String text : texts) {
      values.add(
          fact.parse(Escapes.decode(text.strip()))
              .orElseThrow(
                  () ->
                      damaged(
                          index,
                          "has \""
                              + Words.oneLine(text.strip(), 60)
                              + "\", which is no value of \""
                              + fact.label
                              + "\"")));
    }
    return step.with(fact, values);
  }

  private static Unreadable cutShort() {
    return new Unreadable("it is cut short: an operator lacks its input", false);
  }

  private static Unreadable damaged(int index, String problem) {
    return new Unreadable("line " + (index + 1) + " " + problem, false);
  }
}
