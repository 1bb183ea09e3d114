package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.read.WrittenQuery.Mention;
import io.github.planassert.plan.BlindSpot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the work that the optimizer dropped only because a fixture in memory has no row, one row or
 * fewer than a limit. It evaluates filters on such rows first, so what counts is what they keep.
 */
final class TinyFixtures {
  private static final String REMEDY = ", or a size with @TableSize or Sizes.assume";

  /** Losing one of these over empty rows loses no join, shuffle or sort. */
  private static final String[] PLUMBING = {
    "LeafNode",
    "Project",
    "Filter",
    "SubqueryAlias",
    "View",
    "ResolvedHint",
    "WithCTE",
    "Union",
    "Command",
    "V2WriteCommand",
    "WriteFiles",
    "GlobalLimit",
    "LocalLimit"
  };

  private final Set<Integer> scanned = new HashSet<>();
  private final Map<Integer, Long> rows = new HashMap<>();
  private final Map<Integer, List<Mention>> mentionsBelow = new HashMap<>();

  /** Takes note of a physical scan, and the mentions that it stands for. */
  void saw(SparkObject scan, List<Mention> mentions) {
    for (Mention mention : mentions) {
      scanned.add(mention.source().id());
      if (scan.is("LocalTableScanExec")) {
        rows.merge(mention.source().id(), scan.get("rows").number("size"), Math::min);
      } else if (scan.is("RangeExec")) {
        rows.put(mention.source().id(), scan.get("numElements").number("longValue"));
      }
    }
  }

  Optional<BlindSpot> in(WrittenQuery query) {
    return query.mentions().stream()
        .filter(
            mention ->
                mention.leaf().isAny("LocalRelation", "Range")
                    && !mention.leaf().flag("isStreaming")
                    && !query.isLiteral(mention))
        .flatMap(
            mention ->
                (scanned.contains(mention.source().id())
                        ? ofFewRows(mention, query)
                        : ofNoRows(mention))
                    .stream())
        .findFirst();
  }

  private static Optional<BlindSpot> ofNoRows(Mention mention) {
    boolean lostWork =
        mention.leaf().is("LocalRelation")
            && mention.ancestors().upwards().anyMatch(step -> !step.node().isAny(PLUMBING))
            && mention
                .ancestors()
                .upwards()
                .noneMatch(
                    step ->
                        step.node().is("Filter") && step.node().get("condition").flag("foldable"));
    return lostWork
        ? Optional.of(
            new BlindSpot(
                mention.source().table().name()
                    + " is a fixture in memory, and the optimizer removed the work on it, as it does for an empty fixture or one whose rows a filter drops",
                "giving it rows that the filters keep" + REMEDY))
        : Optional.empty();
  }

  private Optional<BlindSpot> ofFewRows(Mention mention, WrittenQuery query) {
    if (!rows.containsKey(mention.source().id())) {
      return Optional.empty();
    }
    for (WrittenQuery.Path step : mention.ancestors().upwards().toList()) {
      SparkObject node = step.node();
      long enough = rowsToKeep(step);
      if (enough > 0 && mostRowsInto(step, query) < enough) {
        return Optional.of(
            new BlindSpot(
                mention.source().table().name()
                    + " is a fixture in memory with so few rows that the optimizer removes the "
                    + node.type().replace("Global", "")
                    + " over it",
                "giving it at least " + enough + " rows that the filters keep" + REMEDY));
      }
      // From here on there are as few rows in production.
      if (node.isAny("GlobalLimit", "Generate", "Expand")
          || (node.is("Aggregate") && node.list("groupingExpressions").isEmpty())) {
        break;
      }
    }
    return Optional.empty();
  }

  /** The fewest rows over which the optimizer keeps the node, or 0 if it always does. */
  private static long rowsToKeep(WrittenQuery.Path step) {
    SparkObject node = step.node();
    if (node.is("GlobalLimit")) {
      // The limit of a query's result needs no shuffle, so nothing is lost with it.
      boolean inner =
          step.upwards()
              .skip(1)
              .anyMatch(
                  above ->
                      !above
                          .node()
                          .isAny(
                              "Project",
                              "SubqueryAlias",
                              "View",
                              "GlobalLimit",
                              "LocalLimit",
                              "WithCTE"));
      return inner ? node.find("maxRows").map(limit -> limit.as(Long.class) + 1).orElse(0L) : 0;
    }
    boolean onlyForSeveralRows =
        node.isAny("Sort", "Distinct")
            || (node.is("Deduplicate") && node.list("keys").size() == node.list("output").size())
            || (node.is("Aggregate") && (node.flag("groupOnly") || hasDistinct(node)));
    return onlyForSeveralRows ? 2 : 0;
  }

  private static boolean hasDistinct(SparkObject aggregate) {
    return aggregate.list("aggregateExpressions").stream()
        .flatMap(expression -> Trees.flatten(expression).stream())
        .anyMatch(part -> part.is("AggregateExpression") && part.flag("isDistinct"));
  }

  /** As a join multiplies them. Infinite if any input is not in memory. */
  private double mostRowsInto(WrittenQuery.Path step, WrittenQuery query) {
    if (mentionsBelow.isEmpty()) {
      query
          .mentions()
          .forEach(
              mention ->
                  mention
                      .ancestors()
                      .upwards()
                      .forEach(
                          above ->
                              mentionsBelow
                                  .computeIfAbsent(above.occurrence(), unused -> new ArrayList<>())
                                  .add(mention)));
    }
    List<Double> inputs =
        mentionsBelow.getOrDefault(step.occurrence(), List.of()).stream()
            .map(
                other ->
                    rows.containsKey(other.source().id())
                        ? rows.get(other.source().id()).doubleValue()
                        : Double.POSITIVE_INFINITY)
            .toList();
    boolean adds = Trees.flatten(step.node()).stream().anyMatch(node -> node.is("Union"));
    return adds
        ? inputs.stream().reduce(0.0, Double::sum)
        : inputs.stream().reduce(1.0, (a, b) -> a * b);
  }
}
