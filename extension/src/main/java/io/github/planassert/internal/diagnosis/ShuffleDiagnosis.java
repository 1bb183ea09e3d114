package io.github.planassert.internal.diagnosis;

import static java.util.stream.Collectors.joining;

import io.github.planassert.plan.Broadcast;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator.Kind;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shared;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Write;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Why rows are shuffled. */
public final class ShuffleDiagnosis {
  private ShuffleDiagnosis() {}

  /** Each shuffle's keys and the operator that needs it, then why its joins do not broadcast. */
  public static Explanation why(Plan plan, List<Shuffle> shuffles) {
    Explanation needs = Explanation.ofEach(shuffles, shuffle -> need(plan, shuffle));
    Explanation buckets =
        Explanation.ofEach(
            plan.scans().stream()
                .filter(
                    scan ->
                        Shapes.reshuffleOf(plan, scan)
                            .filter(lost -> shuffles.stream().anyMatch(shuffle -> shuffle == lost))
                            .isPresent())
                .toList(),
            scan -> BucketDiagnosis.whyBucketsUnused(plan, scan));
    Explanation joins =
        Explanation.ofEach(
            shuffles,
            shuffle ->
                consumerOf(plan, shuffle) instanceof Join join && !shuffle.requested()
                    ? new JoinDiagnosis(plan, join).whyChosen()
                    : Explanation.NONE);
    return needs.and(buckets).and(joins);
  }

  /** What spares the plan shuffles that one might expect. */
  public static Explanation whyFewer(Plan plan) {
    Explanation spared =
        Explanation.ofEach(
            plan.joins().stream().filter(join -> Shapes.shufflesInto(join).size() < 2).toList(),
            join ->
                Explanation.because(
                    join.strategy().needsEqualityKeys() && !join.strategy().broadcasts()
                        ? "a side of the join of "
                            + join.name()
                            + " is already partitioned by its key, and needs no shuffle"
                        : "the "
                            + join.strategy().label()
                            + " join of "
                            + join.name()
                            + " needs no shuffle"));
    return AbsenceDiagnosis.whyFewer(plan)
        .and(spared)
        .or(Explanation.because("no other operator needs its rows partitioned anew"));
  }

  /** What an unwanted operator is there for. */
  public static Explanation whyPresent(Plan plan, Node node) {
    if (node instanceof Join join) {
      return new JoinDiagnosis(plan, join).whyChosen();
    }
    if (node instanceof Shuffle shuffle) {
      return why(plan, List.of(shuffle));
    }
    boolean serves = node instanceof Broadcast || Shapes.is(node, Kind.SORT);
    Optional<Node> consumer =
        plan.parentOf(node)
            .filter(
                parent ->
                    serves
                        && (parent instanceof Join
                            || parent instanceof Write
                            || Shapes.is(parent, Kind.WINDOW)
                            || Shapes.is(parent, Kind.AGGREGATE)
                            || Shapes.is(parent, Kind.PARTIAL_AGGREGATE)));
    return Explanation.because(
        "the plan has "
            + node.describe()
            + consumer
                .map(parent -> " for the " + parent.operator() + " above it")
                .orElse(" over " + String.join(", ", node.tables())));
  }

  private static Explanation need(Plan plan, Shuffle shuffle) {
    if (plan.isOfRdds()) {
      return Explanation.because(
          shuffle.operator()
              + shuffle.location().map(place -> " at " + place).orElse("")
              + " shuffles through the RDD API");
    }
    String what =
        "the shuffle"
            + shuffle.manner()
            + " of "
            + shuffle.tables().stream().limit(4).collect(joining(", "));
    if (shuffle.operator().equals(Shuffle.OPTIMIZED_WRITE)) {
      return Explanation.of(
          what + " is Delta's optimized write",
          "expecting that shuffle, or turning optimizeWrite off");
    }
    if (shuffle.requested()) {
      Explanation asked =
          Explanation.because(
              what + " is asked for by a repartition, a hint or the table's write distribution");
      return Shapes.above(plan, shuffle)
          .takeWhile(node -> !(node instanceof Shared))
          .filter(Shapes::needsClustering)
          .findFirst()
          .map(
              user ->
                  asked.and(
                      Explanation.because(
                          "the " + user.operator() + " above it would need a shuffle without it")))
          .orElseGet(() -> asked.and(Explanation.remedy("removing that repartition")));
    }
    Node consumer = consumerOf(plan, shuffle);
    if (consumer instanceof Join join) {
      return Explanation.because(
          what
              + (join.decidedBy() == Join.Decider.ADAPTIVE
                  ? " had already run for"
                  : " is needed by")
              + " the join of "
              + join.name());
    }
    String name =
        shuffle.partitioning() == Shuffle.Partitioning.RANGE ? "Sort" : consumer.operator();
    Explanation need = Explanation.because(what + " is needed by the " + name + " above it");
    return switch (shuffle.partitioning()) {
      case RANGE ->
          need.and(Explanation.remedy("sortWithinPartitions, if no total order is needed"));
      case HASH ->
          !couldComeFromBuckets(plan, shuffle, consumer)
              ? need
              : need.and(
                  Explanation.remedy(
                      "input that is already bucketed or partitioned by those keys"));
      default -> need;
    };
  }

  private static boolean couldComeFromBuckets(Plan plan, Shuffle shuffle, Node consumer) {
    // A distinct aggregate goes on to shuffle by its grouping key alone.
    boolean distinct =
        plan.parentOf(consumer)
            .filter(above -> Shapes.is(above, Kind.PARTIAL_AGGREGATE))
            .isPresent();
    return !distinct
        && shuffle.keys().stream()
            .allMatch(
                key ->
                    key.function() == null
                        && key.columns().stream().allMatch(column -> column.table() != null))
        && Shapes.below(shuffle).stream()
            .skip(1)
            .noneMatch(
                node ->
                    node instanceof Shuffle
                        || (node instanceof Scan scan
                            && Set.of("jdbc", "delta").contains(scan.format())));
  }

  static Node consumerOf(Plan plan, Shuffle shuffle) {
    return Shapes.above(plan, shuffle)
        .filter(
            node ->
                !Shapes.is(node, Kind.ROW_WISE)
                    && !Shapes.is(node, Kind.SORT)
                    && !(node instanceof Broadcast))
        .findFirst()
        .orElse(plan.root());
  }
}
