package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.read.RddReader;
import io.github.planassert.plan.Call;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Turns Spark's events into the actions that the user's code asked for, each as soon as it has
 * ended.
 */
public final class Recorder {
  /** An action on an RDD, as it starts. */
  public record RddJob(SparkObject rdd, UserFrames caller, long order) {
    public Call call(UserFrames placed) {
      return Calls.of(placed, Calls.kindOf(caller.called()), caller.called(), false);
    }
  }

  /** The execution whose rows an RDD holds. */
  public record Producer(SparkObject query, UserFrames caller) {}

  /** These run a job only if the fixture has several partitions. */
  private static final Set<String> SAMPLING = Set.of("sortByKey", "sortBy", "zipWithIndex");

  private final Consumer<Execution> onEnd;
  private final Consumer<RddJob> onRddJob;
  private final long firstId = Sessions.nextExecutionId();
  private final Set<Long> endedIds = new HashSet<>();
  private final Map<Long, Execution> running = new LinkedHashMap<>();
  private final Map<Object, Producer> producers = Collections.synchronizedMap(new WeakHashMap<>());
  private final AtomicLong order = new AtomicLong();
  private volatile boolean ranQueryAsRdd;

  /** An RDD's job is reported on the scheduler's thread, which must wait for nothing. */
  public static Recorder ofActions(Consumer<Action> onAction, Consumer<RddJob> onRddJob) {
    return new Recorder(execution -> Action.within(execution).forEach(onAction), onRddJob);
  }

  Recorder(Consumer<Execution> onEnd, Consumer<RddJob> onRddJob) {
    this.onEnd = onEnd;
    this.onRddJob = onRddJob;
  }

  public void heard(SparkContext context, SparkListenerEvent event) {
    SparkObject facts = SparkObject.of(event);
    if (event instanceof SparkListenerJobStart job) {
      jobStarted(context, job);
    } else if (facts.is("SparkListenerSQLExecutionEnd")) {
      ended(facts).ifPresent(onEnd);
    } else if (facts.number("executionId") >= firstId) {
      started(new Execution(facts, order.incrementAndGet()));
    }
  }

  /**
   * Spark makes the Dataset of a checkpoint or of a batch within the execution whose rows it holds.
   */
  public void analyzed(SparkSession session, SparkObject plan) {
    Execution open =
        plan.is("LogicalRDD")
            ? runningAs(session.sparkContext().getLocalProperty("spark.sql.execution.id"))
            : null;
    if (open != null && !open.isCommand()) {
      producers.putIfAbsent(plan.get("rdd").value(), new Producer(open.query(), open.caller));
    }
  }

  /** For a leaf that reads an RDD. */
  public Optional<Producer> producerOf(SparkObject leaf) {
    SparkObject rdd = leaf.get("rdd");
    // A table format may wrap the checkpoint that it has made of a command's source.
    while (!producers.containsKey(rdd.value())
        && rdd.is("MapPartitionsRDD")
        && !RddReader.isOfRddApi(RddReader.callOf(rdd))
        && !RddReader.callOf(rdd).calledClass().endsWith("Dataset")
        && rdd.list("dependencies").size() == 1) {
      rdd = rdd.list("dependencies").get(0).get("rdd");
    }
    return Optional.ofNullable(producers.get(rdd.value()));
  }

  /** Whether a query that started since has not ended. */
  synchronized boolean hasQueryRunning() {
    // By id, since a query that Spark is still planning has posted no event yet.
    return !running.isEmpty()
        || LongStream.range(firstId, Sessions.nextExecutionId())
            .anyMatch(id -> !endedIds.contains(id));
  }

  /** Whether a Dataset's shuffle or broadcast ran through the RDD API. */
  boolean ranQueryAsRdd() {
    return ranQueryAsRdd;
  }

  private synchronized @Nullable Execution runningAs(@Nullable String id) {
    return id == null ? null : running.get(Long.valueOf(id));
  }

  private void jobStarted(SparkContext context, SparkListenerJobStart job) {
    Properties properties = Objects.requireNonNullElseGet(job.properties(), Properties::new);
    List<SparkObject> stages = SparkObject.of(job).list("stageInfos");
    List<SparkObject> rdds =
        stages.stream().flatMap(stage -> stage.list("rddInfos").stream()).toList();
    boolean hasExchange =
        properties.getProperty("spark.job.tags", "").contains("broadcast exchange")
            || rdds.stream()
                .flatMap(rdd -> rdd.find("scope").stream())
                .anyMatch(scope -> scope.string("name").equals("Exchange"));
    String executionId = properties.getProperty("spark.sql.execution.id");
    Execution owner = runningAs(executionId);
    if (owner != null) {
      owner.ranExchange |= hasExchange || stages.size() > 1;
    }
    if (executionId != null
        || stages.isEmpty()
        || rdds.stream().anyMatch(rdd -> Format.any(format -> format.isState(rdd)))) {
      return;
    }
    // The scheduler posts the event, so its own records are safe to read.
    SparkObject active =
        SparkObject.of(context)
            .get("dagScheduler")
            .get("jobIdToActiveJob")
            .get("apply", job.jobId());
    SparkObject rdd = active.get("finalStage").get("rdd");
    UserFrames made = RddReader.callOf(rdd);
    UserFrames caller = UserFrames.parse(active.get("callSite").string("longForm"));
    ranQueryAsRdd |= hasExchange && !made.called().equals("toLocalIterator");
    if (RddReader.isOfRddApi(made) && !SAMPLING.contains(caller.called())) {
      onRddJob.accept(new RddJob(rdd, caller, order.incrementAndGet()));
    }
  }

  private synchronized void started(Execution execution) {
    // An event names only the outermost execution. The parent is the latest one open within it.
    // A thread can inherit the id of one that is long over, so that one must still be running.
    for (Execution open : running.values()) {
      if (open.rootId == execution.rootId && running.containsKey(execution.rootId)) {
        execution.parent = open;
      }
    }
    running.put(execution.id, execution);
  }

  /** Empty for an execution that is a part of another. */
  private synchronized Optional<Execution> ended(SparkObject event) {
    endedIds.add(event.number("executionId"));
    Execution execution = running.remove(event.number("executionId"));
    if (execution == null || event.find("qe").isEmpty()) {
      return Optional.empty();
    }
    execution.ended(event);
    if (execution.parent == null || execution.parent.callsUser()) {
      return Optional.of(execution);
    }
    execution.parent.nested.add(execution);
    return Optional.empty();
  }
}
