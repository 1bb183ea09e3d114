package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.BlindSpot;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** What lies behind an RDD. */
final class RddHistory {
  private static final String CUT =
      "a checkpoint or an RDD cuts the plan, and the work before it is not shown";
  private static final String REMEDY =
      "checking the Dataset before it is checkpointed or turned into an RDD";

  private RddHistory() {}

  /** Empty for an RDD that only maps its input. */
  static Optional<BlindSpot> of(SparkObject rdd) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    SortedSet<String> shuffles = new TreeSet<>();
    for (Deque<SparkObject> rest = new ArrayDeque<>(List.of(rdd)); !rest.isEmpty(); ) {
      SparkObject next = rest.pop();
      if (next.isAny("SQLExecutionRDD", "CheckpointRDD")
          || next.find("checkpointData").isPresent()) {
        return Optional.of(new BlindSpot(CUT, REMEDY));
      }
      for (SparkObject dependency :
          seen.add(next.value()) ? next.list("dependencies") : List.<SparkObject>of()) {
        if (dependency.is("ShuffleDependency")) {
          shuffles.add(operationOf(next));
        }
        rest.push(dependency.get("rdd"));
      }
    }
    return shuffles.isEmpty()
        ? Optional.empty()
        : Optional.of(new BlindSpot(CUT, REMEDY, false, List.copyOf(shuffles)));
  }

  /** Such as {@code groupByKey}, for an RDD or the scheduler's note on one. */
  public static String operationOf(SparkObject rdd) {
    return rdd.find("scope").map(scope -> scope.string("name")).orElse("shuffle");
  }
}
