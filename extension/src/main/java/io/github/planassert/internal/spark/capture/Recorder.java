package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.DeltaLake;
import io.github.planassert.internal.spark.read.RddHistory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.jspecify.annotations.Nullable;

/** Listens to the whole context, and keeps every execution that starts while one block runs. */
public final class Recorder extends SparkListener {
  static final String TAG_PREFIX = "planassert-capture-";

  /** Posted after the block. The bus keeps order, so once it arrives, every event has. */
  static final class Finish implements SparkListenerEvent {
    final CountDownLatch arrived = new CountDownLatch(1);

    @Override
    public boolean logEvent() {
      return false;
    }
  }

  final String tag = TAG_PREFIX + UUID.randomUUID();
  final Finish finish = new Finish();

  private final long firstId = Sessions.nextExecutionId();
  private final Set<Long> endedIds = new HashSet<>();
  private final Map<Long, Execution> running = new LinkedHashMap<>();
  private final List<Execution> finished = new ArrayList<>();

  private boolean ranQueryAsRdd;
  private final SortedSet<String> rddShuffles = new TreeSet<>();

  private @Nullable RuntimeException failure;

  private final Predicate<String> countsRddsFrom;

  /** The predicate takes the call site of an RDD's stage. */
  public Recorder(Predicate<String> countsRddsFrom) {
    this.countsRddsFrom = countsRddsFrom;
  }

  /** The actions that have ended since the last call, which the recorder then forgets. */
  public List<Action> takeActions(JobActions reader) {
    List<Execution> ended;
    synchronized (this) {
      ended = executions();
      finished.clear();
    }
    return ended.stream().flatMap(execution -> reader.within(execution).stream()).toList();
  }

  /** The block's outermost executions, in the order in which they started. */
  synchronized List<Execution> executions() {
    if (failure != null) {
      throw failure;
    }
    return finished.stream().sorted(Comparator.comparingLong(execution -> execution.id)).toList();
  }

  /** Whether a query with an id below the given one had not ended when the block did. */
  synchronized boolean leftQueryRunning(long nextId) {
    // By id, since a query that Spark is still planning has posted no event yet.
    return !running.isEmpty()
        || LongStream.range(firstId, nextId).anyMatch(id -> !endedIds.contains(id));
  }

  /** The operations by which the block shuffled RDDs outside any query. */
  public synchronized List<String> rddShuffles() {
    return List.copyOf(rddShuffles);
  }

  /** Whether the block ran a Dataset's shuffle or broadcast through the RDD API. */
  synchronized boolean ranQueryAsRdd() {
    return ranQueryAsRdd;
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event == finish) {
      finish.arrived.countDown();
    }
    record(
        () -> {
          SparkObject sql = SparkObject.of(event);
          if (sql.is("SparkListenerSQLExecutionStart") && sql.number("executionId") >= firstId) {
            started(new Execution(sql));
          } else if (sql.is("SparkListenerSQLExecutionEnd")) {
            ended(sql);
          }
        });
  }

  @Override
  public void onJobStart(SparkListenerJobStart job) {
    record(
        () -> {
          Properties properties = Objects.requireNonNullElseGet(job.properties(), Properties::new);
          List<SparkObject> rdds =
              SparkObject.of(job).list("stageInfos").stream()
                  .flatMap(stage -> stage.list("rddInfos").stream())
                  .toList();
          String tags = properties.getProperty("spark.job.tags", "");
          boolean ofQuery =
              tags.contains("broadcast exchange")
                  || rdds.stream()
                      .flatMap(rdd -> rdd.find("scope").stream())
                      .anyMatch(scope -> scope.string("name").equals("Exchange"));
          boolean exchange = ofQuery || SparkObject.of(job).list("stageInfos").size() > 1;
          Execution owner =
              running.get(Long.valueOf(properties.getProperty("spark.sql.execution.id", "-1")));
          if (owner != null) {
            owner.ranExchange |= exchange;
          } else if (!properties.containsKey("spark.sql.execution.id")
              && exchange
              && rdds.stream().noneMatch(DeltaLake::isState)
              && SparkObject.of(job).list("stageInfos").stream()
                  .anyMatch(stage -> countsRddsFrom.test(stage.string("details")))) {
            List<String> operations =
                rdds.stream()
                    .filter(rdd -> rdd.string("name").matches("(Shuffled|CoGrouped|Subtracted)RDD"))
                    .map(RddHistory::operationOf)
                    .toList();
            ranQueryAsRdd |= ofQuery || operations.isEmpty();
            rddShuffles.addAll(operations);
          }
        });
  }

  /** The bus only logs what a listener throws, which would lose a plan in silence. */
  private synchronized void record(Runnable step) {
    try {
      if (finish.arrived.getCount() > 0) {
        step.run();
      }
    } catch (RuntimeException e) {
      failure = e;
    }
  }

  private void started(Execution execution) {
    // An event names only the outermost execution. The parent is the latest one open within it.
    // A thread can inherit the id of one that is long over, so that one must still be running.
    for (Execution open : running.values()) {
      if (open.rootId == execution.rootId && running.containsKey(execution.rootId)) {
        execution.parent = open;
      }
    }
    running.put(execution.id, execution);
  }

  private void ended(SparkObject event) {
    endedIds.add(event.number("executionId"));
    Execution execution = running.remove(event.number("executionId"));
    if (execution == null || event.find("qe").isEmpty()) {
      return;
    }
    execution.ended(event);
    if (execution.parent != null) {
      execution.parent.nested.add(execution);
    } else {
      finished.add(execution);
    }
  }
}
