package io.github.planassert.internal.baseline;

import io.github.planassert.internal.baseline.Step.Fact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a baseline file, in any format. */
public final class BaselineFormat {

  private static final Pattern HEADER = Pattern.compile("planassert baseline (\\d{1,9})");
  private static final Pattern LINE = Pattern.compile("( *+)(\\w++)(.*)", Pattern.DOTALL);
  private static final Pattern FACT = Pattern.compile(" ([a-z-]++) \\[([^\\[\\]]*+)]");

  private static final Set<String> LEAVES =
      Set.of(Step.SCAN, Step.CACHE, Step.REUSED, Step.WRITE, Step.HIDDEN, "Constant", "Operator");
  private static final Set<String> BRANCHES =
      Set.of(
          Step.QUERY,
          Step.SHUFFLE,
          Step.BROADCAST,
          Step.SUBQUERY,
          Step.SORT,
          Step.AGGREGATE,
          Step.WINDOW,
          Step.COALESCE,
          Step.LIMIT,
          Step.EXPLODE,
          Step.EXPAND,
          "Union");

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

  private BaselineFormat() {}

  public static Baseline parse(String text) {
    List<String> lines = text.lines().map(String::stripTrailing).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).matches("(<{7}|={7}|>{7})( .*)?")) {
        throw damaged(i, "holds a merge conflict marker");
      }
    }
    int first = (int) lines.stream().takeWhile(String::isEmpty).count();
    int format = formatOf(first, first < lines.size() ? lines.get(first) : "");
    List<Step> queries = new ArrayList<>();
    List<Step> open = new ArrayList<>();
    for (int i = first + 1; i < lines.size(); i++) {
      if (!lines.get(i).isEmpty()) {
        place(i, lines.get(i), open, queries);
      }
    }
    if (queries.isEmpty()
        || queries.stream()
            .flatMap(query -> query.flatten().stream())
            .anyMatch(BaselineFormat::lacksInput)) {
      throw new Unreadable("it is cut short: an operator lacks its input", false);
    }
    return new Baseline(format, queries);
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

  private static void place(int index, String line, List<Step> open, List<Step> queries) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()
        || !(LEAVES.contains(parts.group(2))
            || BRANCHES.contains(parts.group(2))
            || Step.JOINS.containsKey(parts.group(2)))) {
      throw damaged(index, "is no operator");
    }
    int depth = parts.group(1).length() / 2;
    if (parts.group(1).length() % 2 != 0
        || depth > open.size()
        || (depth == 0) != parts.group(2).equals(Step.QUERY)) {
      throw damaged(index, "is wrongly indented");
    }
    Step step = step(index, parts.group(2), parts.group(3));
    open.subList(depth, open.size()).clear();
    if (depth == 0) {
      queries.add(step);
    } else {
      open.get(depth - 1).add(List.of(step));
    }
    open.add(step);
  }

  private static Step step(int index, String kind, String rest) {
    String subject = FACT.matcher(rest).replaceAll("");
    if (subject.contains("[") || subject.contains("]")) {
      throw damaged(index, "has a list that is not closed");
    }
    Step step = new Step(kind, Escapes.decode(subject.strip()), null);
    for (Matcher list = FACT.matcher(rest); list.find(); ) {
      String label = list.group(1);
      Fact fact =
          Arrays.stream(Fact.values())
              .filter(known -> known.label().equals(label))
              .findFirst()
              .orElseThrow(() -> damaged(index, "has the unknown list \"" + label + "\""));
      step.with(
          fact,
          Arrays.stream(list.group(2).split(",", -1))
              .map(value -> Escapes.decode(value.strip()))
              .toList());
    }
    return step;
  }

  private static boolean lacksInput(Step step) {
    return step.children().size() < (step.isJoin() ? 2 : BRANCHES.contains(step.kind()) ? 1 : 0);
  }

  private static Unreadable damaged(int index, String problem) {
    return new Unreadable("line " + (index + 1) + " " + problem, false);
  }
}
