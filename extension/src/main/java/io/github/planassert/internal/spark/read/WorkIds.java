package io.github.planassert.internal.spark.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Scan;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Numbers exchanges and subqueries so that those which Spark runs once share a number. */
final class WorkIds {

  private final AtomicInteger next;
  private final IdentityHashMap<Object, Integer> byInstance = new IdentityHashMap<>();
  private final Map<String, SparkObject> firstByShape = new HashMap<>();
  private final Map<Object, Integer> byCanonicalForm = new HashMap<>();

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
    Integer id = byInstance.get(plan.value());
    if (id == null) {
      // Canonical forms are slow to build, so only plans over the same columns get one.
      SparkObject alike =
          predict
              ? firstByShape.putIfAbsent(
                  plan.type() + plan.list("output").size() + shapeOf(children), plan)
              : null;
      if (alike == null) {
        id = next.getAndIncrement();
      } else {
        byCanonicalForm.putIfAbsent(
            alike.get("canonicalized").value(), requireNonNull(byInstance.get(alike.value())));
        id =
            byCanonicalForm.computeIfAbsent(
                plan.get("canonicalized").value(), unused -> next.getAndIncrement());
      }
      byInstance.put(plan.value(), id);
    }
    return id;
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
