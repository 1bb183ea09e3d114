package io.github.planassert.internal.baseline;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.Step.Fact;
import io.github.planassert.plan.Broadcast;
import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Key;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Side;
import io.github.planassert.plan.Subquery;
import io.github.planassert.plan.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reduces plans to what costs, leaving out all that can change while the work stays the same. */
public final class CanonicalForm {
  private static final Pattern CHOSEN_NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_ .]*");

  private final Plan plan;
  private final StableNames names;
  private final Function<Node, List<String>> hazards;

  private CanonicalForm(Plan plan, StableNames names, Function<Node, List<String>> hazards) {
    this.plan = plan;
    this.names = names;
    this.hazards = hazards;
  }

  /**
   * One tree for each plan, sorted, since a job's threads run its queries in any order.
   *
   * @param hazards for a plan, the names of the hazards at each of its nodes
   */
  public static List<Step> of(
      List<Plan> plans, Function<Plan, Function<Node, List<String>>> hazards) {
    StableNames names = new StableNames(plans);
    List<Step> queries =
        plans.stream()
            .map(plan -> new CanonicalForm(plan, names, hazards.apply(plan)).query())
            .toList();
    return queries.size() == 1
        ? queries
        : queries.stream()
            .map(query -> Map.entry(BaselineFormat.print(List.of(query)), query))
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .toList();
  }

  private Step query() {
    List<Step> body = steps(plan.root());
    boolean rootShown = body.size() == 1 && body.get(0).live().orElseThrow().node() == plan.root();
    return step(Step.QUERY, "", plan.root())
        .with(Fact.HAZARDS, rootShown ? List.of() : hazards.apply(plan.root()))
        .add(body);
  }

  private List<Step> steps(Node node) {
    if (node instanceof Subquery subquery && subquery.prunes() && isBorrowed(subquery)) {
      return List.of();
    }
    if (plan.isReused(node)) {
      // Spark 4 hangs a filter's scalar subquery on the scan as well, which is no further work.
      return node instanceof Subquery
          ? List.of()
          : List.of(
              step(Step.REUSED, node instanceof Shuffle ? Step.SHUFFLE : Step.BROADCAST, node)
                  .with(Fact.OF, sorted(node.inputs().stream().map(names::of))));
    }
    List<Step> children = node.children().stream().flatMap(child -> steps(child).stream()).toList();
    // An operator that is left out has one input, which takes over its subqueries.
    return List.of(
        stepFor(node)
            .map(step -> step.with(Fact.HAZARDS, hazards.apply(node)).add(children))
            .orElseGet(() -> children.get(0).add(children.subList(1, children.size()))));
  }

  private boolean isBorrowed(Subquery pruning) {
    return plan.isReused(pruning) || pruning.children().stream().allMatch(plan::isReused);
  }

  private Optional<Step> stepFor(Node node) {
    if (node instanceof Join join) {
      return Optional.of(join(join));
    }
    if (node instanceof Scan scan) {
      return Optional.of(scan(scan));
    }
    if (node instanceof Shuffle shuffle) {
      String how =
          shuffle.partitioning() == Shuffle.Partitioning.HASH ? "" : shuffle.partitioning().name();
      return Optional.of(step(Step.SHUFFLE, how, node).with(Fact.BY, sorted(keys(shuffle.keys()))));
    }
    if (node instanceof Broadcast) {
      return plan.parentOf(node).filter(CanonicalForm::isDecidedByRace).isPresent()
          ? Optional.empty()
          : Optional.of(step(Step.BROADCAST, "", node));
    }
    if (node instanceof CacheRead cache) {
      return Optional.of(step(Step.CACHE, names.of(cache), node));
    }
    if (node instanceof Write write) {
      return Optional.of(step(Step.WRITE, names.of(write.target()), node));
    }
    return node instanceof Operator operator
        ? operator(operator)
        : Optional.of(step(Step.SUBQUERY, "", node));
  }

  private Step join(Join join) {
    String kind =
        Step.JOINS.entrySet().stream()
            .filter(entry -> entry.getValue() == join.strategy())
            .findFirst()
            .orElseThrow()
            .getKey();
    List<String> left = keys(join.left().keys()).toList();
    List<String> right = keys(join.right().keys()).toList();
    Side built = join.buildSide();
    return step(kind, join.type().name(), join)
        .with(
            Fact.BUILDS,
            built == null || isDecidedByRace(join) ? List.of() : List.of(built.label()))
        .with(
            Fact.ON,
            sorted(
                IntStream.range(0, Math.min(left.size(), right.size()))
                    .mapToObj(i -> left.get(i) + " = " + right.get(i))));
  }

  /** Adaptive execution builds whichever small side happens to finish its shuffle first. */
  private static boolean isDecidedByRace(Node node) {
    return node instanceof Join join && join.decidedBy() == Join.Decider.ADAPTIVE;
  }

  private Step scan(Scan scan) {
    return step(Step.SCAN, names.of(scan), scan)
        .with(
            Fact.READS,
            sorted(
                scan.columns().read().stream()
                    .map(column -> scan.format().equals(Scan.IN_MEMORY) ? stable(column) : column)))
        .with(Fact.PUSHES, sorted(scan.filters().pushedColumns().stream()))
        .with(Fact.PRUNES, sorted(scan.filters().prunedColumns().stream()))
        .with(Fact.PRUNES_DYNAMICALLY, sorted(scan.filters().dynamic().stream()))
        .with(Fact.BUCKETS, scan.layout().grouped() ? scan.layout().bucketColumns() : List.of());
  }

  private Optional<Step> operator(Operator operator) {
    List<String> keys = keys(operator.keys()).toList();
    return Optional.ofNullable(
        switch (operator.kind()) {
          case SORT -> step(Step.SORT, "", operator).with(Fact.BY, keys);
          case AGGREGATE -> step("Aggregate", "", operator).with(Fact.BY, sorted(keys.stream()));
          case WINDOW -> step("Window", "", operator).with(Fact.BY, sorted(keys.stream()));
          case COALESCE -> step("Coalesce", "", operator);
          case UNION -> step("Union", "", operator);
          case CONSTANT -> step("Constant", "", operator);
          // Any other fork or leaf must show, or the tree would lose its shape.
          default ->
              operator.feeders().size() == 1
                  ? null
                  : step("Operator", operator.operator(), operator);
        });
  }

  private Stream<String> keys(List<Key> keys) {
    return keys.stream()
        .map(
            key -> {
              String columns =
                  key.columns().stream()
                      .map(
                          column ->
                              column.table() == null
                                  ? stable(column.name())
                                  : names.ofTableCalled(column.table()) + "." + column.name())
                      .distinct()
                      .collect(joining(" "));
              // A function's name differs between Spark versions, and its other arguments are
              // literals.
              return key.function() == null && key.columns().size() == 1
                  ? columns
                  : ("cast".equals(key.function()) ? "cast(" : "f(") + columns + ")";
            });
  }

  /** Spark names an unnamed column after its expression, literals included. */
  private static String stable(String computedColumn) {
    return CHOSEN_NAME.matcher(computedColumn).matches() ? computedColumn : "?";
  }

  private Step step(String kind, String subject, Node node) {
    return new Step(kind, subject, new Step.Live(plan, node));
  }

  private static List<String> sorted(Stream<String> values) {
    return values.distinct().sorted().toList();
  }
}
