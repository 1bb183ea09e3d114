package io.github.planassert.internal.report;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.Change;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.text.Outline;
import io.github.planassert.internal.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Draws a changed plan as a Mermaid flowchart, with the changes marked. */
final class Mermaid {
  private static final int MOST_BOXES = 18;

  private final StringBuilder text = new StringBuilder("flowchart BT\n");
  private int boxes;

  private Mermaid() {}

  static String draw(List<Step> queries, List<Change> changes) {
    Map<Step, Change.Verdict> worst = new HashMap<>();
    changes.stream()
        .flatMap(
            change ->
                Stream.concat(
                    Stream.of(change),
                    change.consequences().stream()
                        .filter(effect -> effect.verdict() == change.verdict())))
        .filter(change -> change.step() != null)
        .forEach(change -> worst.putIfAbsent(change.step(), change.verdict()));
    List<Outline> outlines = queries.stream().map(query -> outline(query, worst)).toList();
    Outline whole =
        outlines.size() == 1 ? outlines.get(0) : new Outline("Job", "", false, outlines);
    Mermaid mermaid = new Mermaid();
    mermaid.box(whole.trimmed(MOST_BOXES));
    return mermaid.text
        + "  classDef regression fill:#ffd7d5,stroke:#cf222e,stroke-width:3px,color:#000\n  classDef improvement fill:#d2f4d9,stroke:#1a7f37,stroke-width:3px,color:#000\n  classDef neutral fill:#fff3c4,stroke:#9a6700,stroke-width:3px,color:#000";
  }

  private static Outline outline(Step step, Map<Step, Change.Verdict> worst) {
    Change.Verdict verdict = worst.get(step);
    List<Outline> children = step.children().stream().map(child -> outline(child, worst)).toList();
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
        .append(line.marked() ? ":::" + line.aside() : "")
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
