package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Call;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a capture knows about an action that the action's own queries do not reveal.
 *
 * @param producers executions whose rows it may read as an RDD: the micro-batch behind {@code
 *     foreachBatch}, or the source that a Delta MERGE materializes
 * @param cachesFilled the builders of the caches that it is the first to read
 * @param fileConditions the terms by which a Delta command picked the files that its queries read
 * @param job null for a Dataset that is looked at by itself
 */
public record Surroundings(
    List<SparkObject> producers,
    List<Object> cachesFilled,
    List<BlindSpot> blindSpots,
    List<SparkObject> fileConditions,
    @Nullable Job job,
    @Nullable Call call) {
  /**
   * What the actions of one job share.
   *
   * @param made whether the job itself made a relation of an analyzed plan
   */
  public record Job(Caches caches, Computations computations, Predicate<SparkObject> made) {
    /** For a job that starts now, and so has made all that has a later column id. */
    public static Job starting(Caches caches) {
      long first =
          SparkObject.module("catalyst.expressions.NamedExpression").get("newExprId").number("id");
      return new Job(
          caches,
          new Computations(),
          leaf -> Trees.outputIds(leaf).stream().allMatch(id -> id > first));
    }
  }

  /** For a Dataset that is looked at by itself, before it runs. */
  public static Surroundings of(SparkObject query) {
    return new Surroundings(
        List.of(),
        new Caches(List.of(Sessions.sessionOf(query))).filledBy(query),
        List.of(),
        List.of(),
        null,
        null);
  }
}
