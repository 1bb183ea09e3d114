package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Size;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Works out how large the rows of a plan are once they are cached or written, from the sized inputs
 * that went in.
 */
public final class Flow {
  /** How much the same rows can differ in size between two encodings. */
  static final double RECODING = 10;

  private static final String CACHE = "a filled cache";

  private final IdentityHashMap<Object, Optional<Extent>> caches = new IdentityHashMap<>();

  /** Empty if nothing with a size went into the cache. */
  public Optional<Extent> ofCache(SparkObject relation) {
    Object builder = relation.get("cacheBuilder").value();
    Optional<Extent> known = caches.get(builder);
    if (known == null) {
      known =
          planBehind(relation)
              .flatMap(
                  plan ->
                      of(
                          plan,
                          "the filled cache",
                          "Sizes.assume(dataset, \"...\") on the cached Dataset, or checking the plan before anything fills that cache"));
      caches.put(builder, known);
    }
    return known;
  }

  /** The optimized plan that fills a cache. */
  static Optional<SparkObject> planBehind(SparkObject relation) {
    SparkObject physical = relation.get("cachedPlan");
    return Trees.flatten(
            physical.is("AdaptiveSparkPlanExec") ? physical.get("inputPlan") : physical)
        .stream()
        .flatMap(node -> node.find("logicalLink").stream())
        .findFirst();
  }

  /** Wraps a filled cache in its size; returns any other node as it is. */
  SparkObject resizeCache(SparkObject node) {
    // The optimizer has been through a subquery before it gets to the query around it.
    if (node.is("SizedResult")
        && SizedResult.of(Trees.children(node).get(0))
            .filter(inner -> inner.name().equals(CACHE))
            .isPresent()
        && node.as(SizedResult.class).name().equals(CACHE)) {
      return node.get("withNewChildren", Trees.children(Trees.children(node).get(0)));
    }
    return node.is("InMemoryRelation") && Sessions.isFilled(node.get("cacheBuilder"))
        ? ofCache(node).map(bytes -> SizedResult.over(node, CACHE, bytes, false)).orElse(node)
        : node;
  }

  /** Empty if nothing with a size went in. */
  public Optional<Extent> of(SparkObject plan, String what, String remedy) {
    Inputs inputs = new Inputs();
    inputs.add(plan);
    if (inputs.sized.isEmpty()) {
      return Optional.empty();
    }
    Extent in = inputs.sized.stream().reduce(Extent::plus).orElseThrow();
    Optional<Double> bound =
        plan.find("maxRows")
            .filter(unused -> !inputs.unsized)
            .map(rows -> rows.as(Long.class) * Resizer.rowWidth(plan));
    Extent usual =
        bound
            .filter(bytes -> bytes < in.usual())
            .map(Extent::exactly)
            .orElse(inputs.drops ? in : in.times(Resizer.rowWidth(plan) / inputs.width));
    return Optional.of(
        usual.including(
            inputs.drops ? 0 : usual.least() / RECODING,
            inputs.unsized ? Double.POSITIVE_INFINITY : usual.most() * RECODING,
            new Size.Doubt(
                "production measures "
                    + what
                    + ", whose size follows only roughly from the "
                    + Size.format(in.usual())
                    + " that went in",
                remedy)));
  }

  /** What a plan reads, and whether all of those rows come out. */
  private final class Inputs {
    final List<Extent> sized = new ArrayList<>();
    double width;
    boolean unsized;
    boolean drops;

    void add(SparkObject node) {
      Optional<Extent> bytes =
          SizedResult.of(node)
              .map(SizedResult::bytes)
              .or(
                  () ->
                      node.is("InMemoryRelation") ? ofCache(node) : Mark.on(node).map(Mark::data));
      if (bytes.isPresent()) {
        sized.add(bytes.get());
        width =
            Math.max(
                width,
                Resizer.rowWidth(
                    node.is("DataSourceV2ScanRelation") ? node.get("relation") : node));
        return;
      }
      unsized |= node.is("LeafNode") && !node.isAny("OneRowRelation", "CTERelationRef");
      drops |=
          !node.isAny(
              "Project",
              "SubqueryAlias",
              "View",
              "ResolvedHint",
              "Union",
              "Sort",
              "RepartitionOperation",
              "RebalancePartitions",
              "WriteFiles");
      Trees.children(node).forEach(this::add);
    }
  }
}
