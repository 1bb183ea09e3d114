package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.plan.Location;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Traces physical operators back to the line that asked for them. The optimizer drops most tags, so
 * it goes by column ids.
 */
final class Locator {
  private static final String[] JOINS = {"Join", "Intersect", "Except", "LateralJoin", "AsOfJoin"};
  private static final String[] GROUPINGS = {"Distinct", "Deduplicate", "Intersect", "Except"};

  private final WrittenQuery query;

  Locator(WrittenQuery query) {
    this.query = query;
  }

  /** For an operator with inputs. */
  Optional<Location> of(SparkObject physical) {
    SparkObject logical =
        physical
            .find("logicalLink")
            .map(link -> link.is("LogicalQueryStage") ? link.get("logicalPlan") : link)
            .orElse(null);
    if (logical == null) {
      return Optional.empty();
    }
    if (JoinReader.isJoin(physical)) {
      return logical.is("Join") ? ofJoin(logical) : Optional.empty();
    }
    if (physical.is("BaseAggregateExec")) {
      return logical.is("Aggregate")
          ? Places.locationOf(logical).or(() -> traced(logical, GROUPINGS))
          : Optional.empty();
    }
    boolean ownsLink =
        physical.is("WindowExecBase")
            ? logical.is("Window")
            : physical.is("Exchange")
                ? logical.isAny("RepartitionOperation", "RebalancePartitions")
                : OperatorNames.of(physical).equals(logical.type()) || physical.is("CoalesceExec");
    return ownsLink && !logical.isAny("Project", "Filter", "Union")
        ? Places.locationOf(logical).or(() -> traced(logical))
        : Optional.empty();
  }

  static Optional<Location> ofScan(List<WrittenQuery.Mention> mentions) {
    return only(mentions.stream().map(Locator::referenceTo));
  }

  /** The node that names a table: Spark keeps one relation for all reads of a table or view. */
  static SparkObject referenceTo(WrittenQuery.Mention mention) {
    boolean inCatalog = !mention.source().table().identifier().isEmpty();
    return mention
        .ancestors()
        .upwards()
        .skip(1)
        .map(WrittenQuery.Path::node)
        .takeWhile(
            node -> node.isAny("SubqueryAlias", "View", "Project", "Filter", "SerializeFromObject"))
        .filter(node -> node.is("SubqueryAlias") && (inCatalog || node.get("child").is("View")))
        .findFirst()
        .orElse(mention.leaf());
  }

  private Optional<Location> ofJoin(SparkObject join) {
    List<WrittenQuery.Path> left = pathsBelow(join.get("left"));
    List<WrittenQuery.Path> right = pathsBelow(join.get("right"));
    // A subquery's path leads on through the filter or projection that holds it.
    List<SparkObject> meetings =
        Stream.concat(meetings(left, right), meetings(right, left))
            .filter(node -> node.isAny(JOINS) || !node.list("subqueries").isEmpty())
            .toList();
    Set<Long> used = Trees.ids(join.list("references"));
    return only(meetings.stream())
        .or(
            () ->
                only(
                    meetings.stream()
                        .filter(
                            node ->
                                node.is("Join")
                                    && !used.isEmpty()
                                    && Trees.ids(node.list("references")).equals(used))));
  }

  /** For each of the first paths, the lowest node that one of the others passes through too. */
  private static Stream<SparkObject> meetings(
      List<WrittenQuery.Path> paths, List<WrittenQuery.Path> others) {
    Set<Integer> passed = new HashSet<>();
    others.forEach(
        path ->
            path.outwards()
                .takeWhile(step -> !passed.contains(step.occurrence()))
                .toList()
                .forEach(step -> passed.add(step.occurrence())));
    return paths.stream()
        .flatMap(
            path -> path.outwards().filter(step -> passed.contains(step.occurrence())).limit(1))
        .map(WrittenQuery.Path::node);
  }

  /**
   * The written node of the same type that computes one of its columns, or else the only one that
   * could give its rows.
   */
  private Optional<Location> traced(SparkObject logical, String... otherTypes) {
    List<WrittenQuery.Path> inputs = pathsBelow(logical);
    List<SparkObject> above =
        inputs.stream()
            .limit(1)
            .flatMap(WrittenQuery.Path::upwards)
            .map(WrittenQuery.Path::node)
            .filter(node -> node.type().equals(logical.type()) || node.isAny(otherTypes))
            .toList();
    Set<Long> made = madeBy(logical);
    return made.isEmpty()
        ? only(
            above.stream()
                .filter(
                    node ->
                        Trees.outputIds(node).containsAll(Trees.outputIds(logical))
                            && Trees.leaves(node).size() == inputs.size()))
        : only(above.stream().filter(node -> !Collections.disjoint(madeBy(node), made)))
            // The optimizer makes new columns for those that a deduplication keeps.
            .or(() -> only(above.stream().filter(node -> node.is("Deduplicate"))));
  }

  private static Set<Long> madeBy(SparkObject node) {
    Set<Long> made = Trees.outputIds(node);
    Trees.children(node).forEach(child -> made.removeAll(Trees.outputIds(child)));
    return made;
  }

  private List<WrittenQuery.Path> pathsBelow(SparkObject plan) {
    return TreeReader.leavesThroughStages(plan)
        .flatMap(leaf -> query.mentionsBehind(leaf).stream())
        .map(WrittenQuery.Mention::ancestors)
        .toList();
  }

  private static Optional<Location> only(Stream<SparkObject> nodes) {
    List<Optional<Location>> places = nodes.map(Places::locationOf).distinct().limit(2).toList();
    return places.size() == 1 ? places.get(0) : Optional.empty();
  }
}
