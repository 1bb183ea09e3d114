package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.read.Caches;
import io.github.planassert.internal.spark.read.PlanReader;
import io.github.planassert.internal.spark.read.Surroundings;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;

/**
 * The queries of an action as they are to be read: as they ran, or as the guard has planned them
 * aside.
 *
 * @param executions Spark's {@code QueryExecution}s
 * @param producers for a leaf that reads an RDD, the execution whose rows those are
 */
public record Planned(
    SparkSession session,
    List<SparkObject> executions,
    Map<String, String> settings,
    Function<SparkObject, Optional<SparkObject>> producers,
    Surroundings.OfCode ofCode) {
  /**
   * The plan of one query that is no action of a job, with the work of each cache that it reads.
   */
  public Plan byItself(Surroundings.Job job) {
    SparkObject query = executions.get(0);
    Surroundings surroundings =
        new Surroundings(
            producers,
            new Caches(List.of()).filledBy(query),
            List.of(),
            List.of(),
            job,
            null,
            ofCode);
    return new PlanReader(session, settings, surroundings).read(query, Plan.Phase.INITIAL);
  }
}
