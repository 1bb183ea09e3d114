package io.github.planassert.internal.spark.read;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Numbers exchanges and subqueries so that those which Spark runs once share a number. */
final class WorkIds {
  private record Numbered(SparkObject plan, int id) {}

  private final AtomicInteger next;
  private final IdentityHashMap<Object, Integer> byInstance = new IdentityHashMap<>();
  private final Map<String, List<Numbered>> byShape = new HashMap<>();

  /** Starts a scope of reuse: one query, or the plan behind one cache. */
  WorkIds(AtomicInteger next) {
    this.next = next;
  }

  /**
   * The number of an exchange or subquery.
   *
   * @param predict whether Spark will reuse any equal plan. Adaptive execution does so only as it
   *     runs; afterwards, reused work is the same instance.
   */
  int of(SparkObject plan, List<Node> children, boolean predict) {
    return byInstance.computeIfAbsent(
        plan.value(),
        unused -> {
          if (!predict) {
            return next.getAndIncrement();
          }
          // Canonical forms are slow to build, so only plans over the same columns are compared.
          List<Numbered> alike =
              byShape.computeIfAbsent(
                  plan.type() + plan.list("output").size() + shapeOf(children),
                  shape -> new ArrayList<>());
          for (Numbered earlier : alike) {
            if (earlier.plan().get("sameResult", plan).as(Boolean.class)) {
              return earlier.id();
            }
          }
          alike.add(new Numbered(plan, next.get()));
          return next.getAndIncrement();
        });
  }

  private static String shapeOf(List<Node> children) {
    return children.stream()
        .flatMap(child -> child.inputs().stream())
        .map(
            input ->
                input instanceof Scan scan
                    ? scan.table().paths().toString() + scan.columns().read().size()
                    : "cache")
        .collect(joining(" "));
  }
}
