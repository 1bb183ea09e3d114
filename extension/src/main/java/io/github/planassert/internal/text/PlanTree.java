package io.github.planassert.internal.text;

import static java.util.stream.Collectors.joining;

import io.github.planassert.plan.Input;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Location;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Draws the part of a plan that a failure is about. */
public final class PlanTree {
  private static final int MOST_LINES = 26;
  private static final int MOST_COLUMNS = 6;
  private static final int LONGEST_LABEL = 140;
  private static final int ASIDE_COLUMN = 72;

  private final Plan plan;
  private final Set<Node> marks = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Node> aboveMarks = Collections.newSetFromMap(new IdentityHashMap<>());

  private PlanTree(Plan plan, List<? extends Node> marked) {
    this.plan = plan;
    for (Node mark : marked) {
      marks.add(mark);
      Node above = plan.parentOf(mark).orElse(null);
      while (above != null && aboveMarks.add(above)) {
        above = plan.parentOf(above).orElse(null);
      }
    }
  }

  public static String draw(Plan plan, List<? extends Node> marked) {
    List<Outline> top = new PlanTree(plan, marked).outline(plan.root());
    List<String[]> rows = new ArrayList<>();
    addRows(top.get(0).trimmed(MOST_LINES), "  ", "  ", rows);
    int width =
        rows.stream()
            .filter(row -> !row[1].isEmpty())
            .mapToInt(row -> row[0].length())
            .filter(length -> length <= ASIDE_COLUMN)
            .max()
            .orElse(0);
    return rows.stream()
        .map(
            row ->
                (row[0] + " ".repeat(Math.max(0, width - row[0].length()) + 3) + row[1])
                    .stripTrailing())
        .collect(joining("\n"));
  }

  private static void addRows(Outline line, String first, String rest, List<String[]> rows) {
    rows.add(
        new String[] {
          first + line.label(), (line.aside() + (line.marked() ? "  <-- here" : "")).strip()
        });
    for (int i = 0; i < line.children().size(); i++) {
      boolean last = i == line.children().size() - 1;
      addRows(
          line.children().get(i),
          rest + (last ? "+- " : ":- "),
          rest + (last ? "   " : ":  "),
          rows);
    }
  }

  private List<Outline> outline(Node node) {
    boolean marked = marks.contains(node);
    if (plan.isReused(node) && !aboveMarks.contains(node)) {
      return List.of(
          new Outline(
              Words.oneLine(
                  node.describe() + " (reused) of " + Words.list(node.tables()), LONGEST_LABEL),
              "",
              marked,
              List.of()));
    }
    List<Outline> children =
        node.children().stream().flatMap(child -> outline(child).stream()).toList();
    if (!marked && children.size() == 1 && isPlumbing(node)) {
      return children;
    }
    String label =
        node instanceof Scan scan
            ? "Scan " + scan.name() + " [" + Words.list(scan.columns().read(), MOST_COLUMNS) + "]"
            : node.describe();
    return List.of(
        new Outline(
            Words.oneLine(plan.isReused(node) ? label + " (reused)" : label, LONGEST_LABEL)
                + placeOf(node),
            node instanceof Input input ? input.size().toString() : "",
            marked,
            children));
  }

  /** Left out where the operator above has the same line. */
  private String placeOf(Node node) {
    Optional<Location> location =
        node instanceof Write && node == plan.root()
            ? plan.location()
            : node.location().filter(place -> !place.equals(placeAbove(node)));
    return location.map(place -> " at " + place).orElse("");
  }

  private @Nullable Location placeAbove(Node node) {
    return plan.parentOf(node)
        .map(
            parent ->
                parent
                    .location()
                    .filter(unused -> !isPlumbing(parent))
                    .orElseGet(() -> placeAbove(parent)))
        .orElse(null);
  }

  private boolean isPlumbing(Node node) {
    return node instanceof Operator operator
        && switch (operator.kind()) {
          case ROW_WISE, PARTIAL_AGGREGATE -> true;
          case SORT -> plan.parentOf(node).filter(parent -> parent instanceof Join).isPresent();
          default -> false;
        };
  }
}
