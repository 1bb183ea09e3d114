package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import java.util.ArrayList;
import java.util.List;

/** Turns the executions of one job into actions, in the order in which they started. */
public final class JobActions {
  private final long firstRddId;
  private final List<SparkObject> checkpoints = new ArrayList<>();

  /** An RDD with a lower id is older than the job, and so none of its checkpoints. */
  public JobActions(long firstRddId) {
    this.firstRddId = firstRddId;
  }

  static List<SparkObject> queriesOf(Execution execution) {
    return execution
        .family()
        .filter(member -> member.wasPlanned() && !Housekeeping.includes(member))
        .map(Execution::query)
        .toList();
  }

  synchronized List<Action> within(Execution execution) {
    List<Action> actions =
        Action.within(
                execution,
                !checkpoints.isEmpty() && readOnlyOwnCheckpoints(queriesOf(execution))
                    ? List.copyOf(checkpoints)
                    : List.of())
            .toList();
    if (execution.isCheckpoint() && execution.wasPlanned()) {
      checkpoints.add(0, execution.query());
    }
    return actions;
  }

  private boolean readOnlyOwnCheckpoints(List<SparkObject> queries) {
    return queries.stream()
        .flatMap(query -> Trees.allLeaves(query.get("analyzed")).stream())
        .filter(leaf -> leaf.is("LogicalRDD"))
        .map(leaf -> leaf.get("rdd"))
        .allMatch(rdd -> rdd.number("id") >= firstRddId && rdd.find("checkpointData").isPresent());
  }
}
