package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.BlindSpot;
import java.util.List;

/**
 * What a capture knows about an action that the action's own queries do not reveal.
 *
 * @param producers executions whose rows it may read as an RDD: the micro-batch behind {@code
 *     foreachBatch}, or the source that a Delta MERGE materializes
 * @param cachesFilled the builders of the caches that it is the first to read
 * @param fileConditions the terms by which a Delta command picked the files that its queries read
 */
public record Surroundings(
    List<SparkObject> producers,
    List<Object> cachesFilled,
    List<BlindSpot> blindSpots,
    List<SparkObject> fileConditions) {
  /** For a Dataset that is looked at by itself, before it runs. */
  static Surroundings of(SparkObject query) {
    return new Surroundings(
        List.of(), new Caches(Sessions.sessionOf(query)).filledBy(query), List.of(), List.of());
  }
}
