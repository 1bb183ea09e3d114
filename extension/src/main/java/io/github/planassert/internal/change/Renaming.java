package io.github.planassert.internal.change;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Kind;
import io.github.planassert.internal.baseline.Pairing;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.work.Figures;
import io.github.planassert.plan.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognizes plans that differ only in the names of tables. Two names with sizes are two tables of
 * production, so those are compared as such.
 */
final class Renaming {
  private static final int MOST_NAMES = 4;

  private Renaming() {}

  /** Says which name stands for which; empty if anything else differs. */
  static Optional<String> between(List<Step> before, List<Step> after, Figures figures) {
    List<String> were = namesIn(before);
    List<String> are = namesIn(after);
    List<String> gone = Pairing.without(were, are);
    List<String> added = Pairing.without(are, were);
    if (gone.isEmpty() || gone.size() != added.size() || gone.size() > MOST_NAMES) {
      return Optional.empty();
    }
    String wanted = shapeOf(before, gone, false);
    return ordersOf(added)
        .filter(
            order ->
                IntStream.range(0, gone.size())
                    .allMatch(
                        i ->
                            (gone.get(i) + order.get(i)).contains("#")
                                || !(figures.hasSize(gone.get(i))
                                    || figures.hasSize(order.get(i)))))
        .filter(order -> shapeOf(after, order, false).equals(wanted))
        .findFirst()
        .map(
            order ->
                IntStream.range(0, gone.size())
                    .mapToObj(i -> order.get(i) + " in the place of " + gone.get(i))
                    .collect(joining(", ", "the same plan, with ", "")));
  }

  private static List<String> namesIn(List<Step> queries) {
    return queries.stream()
        .flatMap(query -> query.flatten().stream())
        .filter(step -> step.is(Kind.SCAN) || step.is(Kind.WRITE))
        .map(Step::name)
        .distinct()
        .sorted()
        .toList();
  }

  private static Stream<List<String>> ordersOf(List<String> names) {
    return names.isEmpty()
        ? Stream.of(List.of())
        : names.stream()
            .flatMap(
                first ->
                    ordersOf(Pairing.without(names, List.of(first)))
                        .map(rest -> Stream.concat(Stream.of(first), rest.stream()).toList()));
  }

  /** With a number for each of the names, and without the order that follows from names. */
  private static String shapeOf(List<Step> steps, List<String> names, boolean keepsOrder) {
    List<String> shapes = new ArrayList<>();
    for (Step step : steps) {
      boolean hasSides =
          step.one(Fact.BUILDS).isPresent()
              || step.one(Fact.JOIN_TYPE)
                  .filter(type -> type != JoinType.INNER && type != JoinType.FULL_OUTER)
                  .isPresent();
      shapes.add(
          Stream.of(step.toString().split("[ ,\\[\\]+()]+"))
                  .map(word -> numbered(word, names))
                  .sorted()
                  .collect(joining(" "))
              + shapeOf(step.children(), names, hasSides));
    }
    return (keepsOrder ? shapes.stream() : shapes.stream().sorted())
        .collect(joining(",", "[", "]"));
  }

  private static String numbered(String word, List<String> names) {
    for (String name : names) {
      if (word.equals(name) || word.startsWith(name + ".")) {
        return "+" + names.indexOf(name) + word.substring(name.length());
      }
    }
    return word;
  }
}
