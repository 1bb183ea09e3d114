package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Size;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Takes the sizes in an optimized plan to the ends of their ranges, so that Spark can estimate and
 * plan it there.
 */
public final class Ranges {
  /** An end of a range. */
  public enum End {
    LEAST,
    MOST;

    double of(Extent extent) {
      return this == LEAST ? extent.least() : extent.most();
    }
  }

  private final Function<SparkObject, Optional<SparkObject>> planBehindRdd;
  private final IdentityHashMap<Object, Optional<Extent>> byNode = new IdentityHashMap<>();
  private final IdentityHashMap<Object, List<Size.Doubt>> doubts = new IdentityHashMap<>();

  /** The function gives the optimized plan whose estimate a checkpoint has taken over. */
  public Ranges(Function<SparkObject, Optional<SparkObject>> planBehindRdd) {
    this.planBehindRdd = planBehindRdd;
  }

  /** Empty if the plan's estimate is exact. */
  public Optional<Extent> of(SparkObject plan) {
    List<Size.Doubt> open = doubtsIn(plan);
    if (open.isEmpty()) {
      return Optional.empty();
    }
    double usual = bytesOf(plan);
    return Optional.of(
            new Extent(
                Math.min(usual, bytesOf(at(plan, End.LEAST))),
                usual,
                Math.max(usual, bytesOf(at(plan, End.MOST))),
                open))
        .filter(Extent::isRange);
  }

  /** Whether any size in the plan is a range. */
  public boolean isOpen(SparkObject plan) {
    return !doubtsIn(plan).isEmpty();
  }

  /** The plan with every range at one end. */
  public SparkObject at(SparkObject plan, End end) {
    if (doubtsIn(plan).isEmpty()) {
      return plan;
    }
    Optional<Extent> own = ownRange(plan);
    if (own.isPresent()) {
      return SizedResult.over(
          plan, "", Extent.exactly(end.of(own.get())), plan.is("DataSourceV2ScanRelation"));
    }
    SparkObject moved =
        plan.get(
            "withNewChildren", Trees.children(plan).stream().map(child -> at(child, end)).toList());
    return end == End.LEAST && countsCouldEmpty(plan)
        ? SizedResult.over(moved, "", Extent.exactly(0), false)
        : moved;
  }

  /** What a leaf counts as where Spark weighs a runtime filter, for which an unknown size is 0. */
  public double countedForFilters(SparkObject leaf, End end) {
    double unknown = (double) SQLConf.get().defaultSizeInBytes();
    double least = bytesOf(at(leaf, End.LEAST));
    double most = bytesOf(at(leaf, End.MOST));
    if (most != unknown) {
      return end == End.LEAST ? least : most;
    }
    if (end == End.LEAST || least == unknown) {
      return 0;
    }
    // The table either has no size, or the one that its data gives it.
    return Mark.on(leaf)
        .map(mark -> mark.data().most() * (mark.is(Mark.Trait.UNCOUNTED) ? Flow.RECODING : 1))
        .orElse(most);
  }

  /** The estimate for an optimized plan, exact or not. */
  public static Extent estimateOf(SparkObject plan) {
    return new Ranges(rdd -> Optional.empty())
        .of(plan)
        .orElseGet(() -> Extent.exactly(bytesOf(plan)));
  }

  public static double bytesOf(SparkObject plan) {
    return Math.min(
        Double.MAX_VALUE, plan.get("stats").get("sizeInBytes").as(Number.class).doubleValue());
  }

  private List<Size.Doubt> doubtsIn(SparkObject plan) {
    List<Size.Doubt> known = doubts.get(plan.value());
    if (known == null) {
      known =
          plan.isAny("LeafNode", "SizedResult")
              ? ownRange(plan).map(Extent::doubts).orElse(List.of())
              : Trees.children(plan).stream()
                  .flatMap(child -> doubtsIn(child).stream())
                  .distinct()
                  .toList();
      doubts.put(plan.value(), known);
    }
    return known;
  }

  private Optional<Extent> ownRange(SparkObject node) {
    Object key = node.is("InMemoryRelation") ? node.get("cacheBuilder").value() : node.value();
    Optional<Extent> known = byNode.get(key);
    if (known == null) {
      known = find(node).filter(Extent::isRange);
      byNode.put(key, known);
    }
    return known;
  }

  private Optional<Extent> find(SparkObject node) {
    if (node.is("InMemoryRelation")) {
      return Flow.planBehind(node).flatMap(this::of);
    }
    if (node.is("LogicalRDD")) {
      return planBehindRdd.apply(node).flatMap(this::of);
    }
    // With a row count, Spark ignores the bytes of a V1 table.
    return SizedResult.of(node)
        .map(SizedResult::bytes)
        .or(
            () ->
                Mark.on(node)
                    .filter(
                        unused ->
                            node.is("DataSourceV2ScanRelation")
                                || node.get("stats").find("rowCount").isEmpty())
                    .map(Mark::planned));
  }

  /**
   * With column statistics, the cost-based optimizer can estimate any of these at next to nothing.
   */
  private static boolean countsCouldEmpty(SparkObject node) {
    return SQLConf.get().cboEnabled()
        && (node.isAny("Join", "Aggregate")
            || (node.is("Filter")
                && !Pruning.written(Trees.conjuncts(node.get("condition"))).isEmpty()))
        && Trees.leaves(node).stream()
            .flatMap(leaf -> Mark.on(leaf).stream())
            .anyMatch(mark -> mark.is(Mark.Trait.UNCOUNTED));
  }
}
