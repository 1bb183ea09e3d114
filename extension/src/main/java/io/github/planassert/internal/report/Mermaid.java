package io.github.planassert.internal.report;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.Kind;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.change.Cause;
import io.github.planassert.internal.change.Change;
import io.github.planassert.internal.change.Verdict;
import io.github.planassert.internal.text.Outline;
import io.github.planassert.internal.text.Words;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Draws a changed plan as a Mermaid flowchart, with the changes marked. */
final class Mermaid {
  private static final int MOST_BOXES = 18;
  private static final Set<Change.Topic> DRAWN =
      EnumSet.of(
          Change.Topic.JOIN,
          Change.Topic.JOIN_COUNT,
          Change.Topic.SHUFFLE,
          Change.Topic.OPERATOR,
          Change.Topic.HAZARD);

  private final StringBuilder text = new StringBuilder("flowchart BT\n");
  private int boxes;

  private Mermaid() {}

  /** Empty unless a step that is drawn has changed: a picture shows neither filters nor columns. */
  static String draw(List<Step> queries, List<Cause> causes) {
    Map<Step, Verdict> marks = new HashMap<>();
    for (Cause cause : causes) {
      Change head = cause.head();
      if (cause.verdict().fails()
          && head.after() != null
          && DRAWN.contains(head.topic())
          && !head.after().children().isEmpty()
          && !head.after().is(Kind.QUERY)) {
        marks.putIfAbsent(head.after(), cause.verdict());
      }
    }
    List<Outline> outlines =
        queries.stream()
            .filter(query -> query.flatten().stream().anyMatch(marks::containsKey))
            .map(query -> outline(query, marks))
            .toList();
    if (outlines.isEmpty()) {
      return "";
    }
    Mermaid mermaid = new Mermaid();
    mermaid.box(
        (outlines.size() == 1 ? outlines.get(0) : new Outline("Job", "", false, outlines))
            .trimmed(MOST_BOXES));
    return mermaid.text
        + "  classDef regression fill:#ffd7d5,stroke:#cf222e,stroke-width:3px,color:#000";
  }

  private static Outline outline(Step step, Map<Step, Verdict> marks) {
    Verdict verdict = marks.get(step);
    List<Outline> children = step.children().stream().map(child -> outline(child, marks)).toList();
    // An unchanged sort or the bare root would only make the picture taller.
    if (verdict == null && children.size() == 1 && step.isMinor()) {
      return children.get(0);
    }
    return new Outline(
        step.caption(), verdict == null ? "" : verdict.label(), verdict != null, children);
  }

  private int box(Outline line) {
    int id = boxes++;
    String label =
        escape(Words.oneLine(line.label(), 60))
            + (line.marked() ? "<br>(" + line.aside() + ")" : "");
    text.append("  n")
        .append(id)
        .append("[\"")
        .append(label)
        .append("\"]")
        .append(line.marked() ? ":::regression" : "")
        .append('\n');
    for (Outline child : line.children()) {
      int below = box(child);
      text.append("  n").append(below).append(" --> n").append(id).append('\n');
    }
    return id;
  }

  private static String escape(String label) {
    return label
        .codePoints()
        .mapToObj(
            character ->
                Character.isLetterOrDigit(character)
                        || " .,".indexOf(character) >= 0
                        || (character == '_' && !label.matches(".*(\\b_|_\\b).*"))
                    ? Character.toString(character)
                    : "#" + character + ";")
        .collect(joining());
  }
}
