package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Undeclared;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.read.Caches;
import io.github.planassert.internal.spark.read.Surroundings;
import io.github.planassert.internal.spark.session.EndedSessions;
import io.github.planassert.internal.spark.session.RightSession;
import io.github.planassert.internal.spark.sizes.WrittenSizes;
import io.github.planassert.plan.BlindSpot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * What a block of code ran.
 *
 * @param lost why some of its queries may be missing, or null
 * @param hidden work of the block that no plan shows, or null
 */
public record Capture(List<Action> actions, @Nullable BlindSpot lost, @Nullable BlindSpot hidden) {
  /** A queue of our own, so that a slow listener of the user's neither delays nor drops events. */
  private static final String QUEUE = "planassert";

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /**
   * Runs the block. What it throws passes unchanged.
   *
   * @param admit throws for a query that must not be judged
   */
  public static Capture of(
      SparkSession session, Undeclared.Code block, Consumer<SparkObject> admit) {
    Sessions.requireClassic(session);
    RightSession.requireRunning(session);
    SparkContext context = session.sparkContext();
    SparkObject bus = SparkObject.of(context).get("listenerBus");
    SparkObject dropped =
        bus.get("metrics")
            .get("metricRegistry")
            .get("counter", "queue." + QUEUE + ".numDroppedEvents");
    long droppedBefore = dropped.number("getCount");
    Surroundings.Job job = Surroundings.Job.starting(new Caches(List.of(session)));
    UserFrames.keepWholeCallSites();
    long firstRddId = SparkObject.of(context).field("nextRddId").orElseThrow().number("get");
    OtherTests otherTests = new OtherTests();
    Recorder recorder = new Recorder(callSite -> true);
    bus.run("addToQueue", recorder, QUEUE);
    context.addJobTag(recorder.tag);
    try {
      WrittenSizes.during(() -> Undeclared.run(block));
      long nextId = Sessions.nextExecutionId();
      bus.run("post", recorder.finish);
      BlindSpot lost =
          findGap(recorder, nextId, () -> dropped.number("getCount") - droppedBefore, context);
      return summarize(
          recorder,
          lost != null ? lost : findStranger(recorder, otherTests),
          job,
          firstRddId,
          admit);
    } finally {
      context.removeJobTag(recorder.tag);
      bus.run("removeListener", recorder);
    }
  }

  /** Says why a query that ran meanwhile may not have been the block's. */
  private static @Nullable BlindSpot findStranger(Recorder recorder, OtherTests otherTests) {
    List<Execution> untagged =
        recorder.executions().stream()
            .filter(execution -> !execution.tags.contains(recorder.tag))
            .toList();
    if (untagged.stream().map(Execution::session).anyMatch(EndedSessions::include)) {
      return new BlindSpot(
          "a query ran on the session of an earlier test, which a pool thread keeps as its active one",
          "handing the SparkSession to the pool's tasks instead of calling getOrCreate() there");
    }
    return !untagged.isEmpty() && otherTests.ranMeanwhile()
        ? new BlindSpot(
            "other tests ran in parallel, and nothing says whose a query on another thread was",
            "marking the class @SparkLocal or @Isolated")
        : null;
  }

  /** Waits for the block's last event, and says why some of its queries may be missing. */
  private static @Nullable BlindSpot findGap(
      Recorder recorder, long nextId, LongSupplier dropped, SparkContext context) {
    try {
      // A context that stops hands out its remaining events first.
      boolean complete =
          dropped.getAsLong() > 0
              || context.isStopped()
              || recorder.finish.arrived.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      if (dropped.getAsLong() > 0) {
        return new BlindSpot(
            "Spark's listener bus dropped " + dropped.getAsLong() + " events",
            "a larger spark.scheduler.listenerbus.eventqueue.capacity");
      }
      if (!complete) {
        return new BlindSpot(
            "Spark's events did not arrive within " + PATIENCE.toSeconds() + " seconds",
            "a less busy machine");
      }
      return recorder.leftQueryRunning(nextId)
          ? new BlindSpot(
              "a query was still running when the block ended",
              "waiting inside the block, with awaitTermination() or by joining its threads")
          : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new BlindSpot(
          "the test was interrupted before Spark had reported every query", "a longer timeout");
    }
  }

  private static Capture summarize(
      Recorder recorder,
      @Nullable BlindSpot lost,
      Surroundings.Job job,
      long firstRddId,
      Consumer<SparkObject> admit) {
    List<Execution> executions = recorder.executions();
    boolean asRdd =
        recorder.ranQueryAsRdd()
            || executions.stream()
                .anyMatch(
                    execution ->
                        execution.name().equals("rdd")
                            && execution.ranExchange
                            && execution.wasPlanned()
                            && !Housekeeping.includes(execution));
    BlindSpot hidden =
        asRdd || !recorder.rddShuffles().isEmpty()
            ? new BlindSpot(
                "the block ran a shuffle or broadcast through the RDD API, for which Spark reports no plan",
                "assertThatPlan on that Dataset, and writingTo(table) for the block's writes",
                false,
                asRdd ? List.of() : recorder.rddShuffles())
            : null;
    List<Action> actions = new ArrayList<>();
    JobActions reader = new JobActions(firstRddId);
    for (Execution execution : executions) {
      if (lost == null) {
        JobActions.queriesOf(execution).forEach(admit);
      }
      reader
          .within(execution)
          .forEach(action -> actions.add(action.in(job, UnaryOperator.identity(), Map.of())));
    }
    if (!actions.isEmpty()) {
      actions.add(actions.remove(actions.size() - 1).last(job.caches()));
    }
    return new Capture(actions, lost, hidden);
  }
}
