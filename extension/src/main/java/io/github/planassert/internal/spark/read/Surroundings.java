package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.SparkObject;
import io.github.planassert.plan.BlindSpot;
import java.util.List;

/**
 * What a capture knows about an action that the action's own queries do not reveal.
 *
 * @param producers executions whose rows it may read as an RDD: the micro-batch behind {@code
 *     foreachBatch}, or the source that a Delta MERGE materializes
 * @param cachesFilled the builders of the caches that it is the first to read
 */
public record Surroundings(
    List<SparkObject> producers, List<Object> cachesFilled, List<BlindSpot> blindSpots) {
  /** For a Dataset that is looked at by itself. */
  public static final Surroundings NONE = new Surroundings(List.of(), List.of(), List.of());
}
