package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkContext;

/** Ends the jobs, job groups and local properties that a test or class leaves on the context. */
final class Leftovers {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final String REASON = "because the test that started it has ended";

  private final SparkContext context;
  private final long firstJobId;
  private final Object properties;

  Leftovers(SparkContext context) {
    this.context = context;
    firstJobId = SparkObject.of(context).get("dagScheduler").number("numTotalJobs");
    properties = context.getLocalProperties().clone();
  }

  void end() {
    context.setLocalProperties((Properties) properties);
    long start = System.nanoTime();
    while (!context.isStopped() && killTasks()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        // A task that ignores interrupts keeps its core for as long as the context lives.
        SharedContext.stop();
        return;
      }
      // Also gives a job that was queued behind these the time to show.
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  /** False if none is running. A stream's task is spared: it ends with the stream's own session. */
  private boolean killTasks() {
    Map<?, ?> running =
        SparkObject.of(context).get("taskScheduler").get("taskIdToTaskSetManager").as(Map.class);
    boolean found = false;
    for (Map.Entry<?, ?> task : running.entrySet()) {
      SparkObject tasks = SparkObject.of(task.getValue()).get("taskSet");
      int jobId = (int) tasks.number("priority");
      boolean ofLiveStream =
          !SparkObject.of(task.getValue()).flag("isZombie")
              && tasks
                  .find("properties")
                  .filter(all -> all.as(Properties.class).containsKey("sql.streaming.queryId"))
                  .isPresent();
      if (jobId >= firstJobId && !ofLiveStream) {
        context.cancelJob(jobId, REASON);
        context.killTaskAttempt((Long) task.getKey(), true, REASON);
        found = true;
      }
    }
    return found;
  }
}
