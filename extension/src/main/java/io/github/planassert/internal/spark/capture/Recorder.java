package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.Sessions;
import io.github.planassert.internal.spark.SparkObject;
import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.spark.session.SessionOwners;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Listens to the whole context, and keeps the executions of one block. */
final class Recorder extends SparkListener {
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

  private final SparkSession session;
  private final long firstId = Sessions.nextExecutionId();
  private final boolean testRunsAlone = Scope.runsAlone();
  private final Map<Long, Execution> running = new LinkedHashMap<>();
  private final List<Execution> finished = new ArrayList<>();
  private final long began = System.nanoTime();
  private boolean ranQueryAsRdd;
  private boolean sawStaleSession;
  private @Nullable RuntimeException failure;

  Recorder(SparkSession session) {
    this.session = session;
  }

  /** The block's outermost executions, in the order in which they started. */
  synchronized List<Execution> executions() {
    if (failure != null) {
      throw failure;
    }
    return finished.stream().sorted(Comparator.comparingLong(execution -> execution.id)).toList();
  }

  /** Whether the block started a query that had not ended when the block did. */
  synchronized boolean leftQueryRunning() {
    return running.values().stream().anyMatch(execution -> execution.tags.contains(tag));
  }

  /** Whether a query ran on the session of an earlier test, where nothing says whose it is. */
  synchronized boolean sawStaleSession() {
    return sawStaleSession;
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
          boolean exchange =
              tags.contains("broadcast exchange")
                  || rdds.stream()
                      .flatMap(rdd -> rdd.find("scope").stream())
                      .anyMatch(scope -> scope.string("name").equals("Exchange"));
          Execution owner =
              running.get(Long.valueOf(properties.getProperty("spark.sql.execution.id", "-1")));
          if (owner != null) {
            owner.ranExchange |= exchange;
          } else if (tags.contains(tag)
              && exchange
              && rdds.stream().noneMatch(Housekeeping::isDeltaState)) {
            ranQueryAsRdd = true;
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
    for (Execution open : running.values()) {
      if (open.rootId == execution.rootId) {
        execution.parent = open;
      }
    }
    running.put(execution.id, execution);
  }

  private void ended(SparkObject event) {
    Execution execution = running.remove(event.number("executionId"));
    if (execution == null || event.find("qe").isEmpty()) {
      return;
    }
    execution.ended(event);
    if (execution.parent != null) {
      execution.parent.nested.add(execution);
    } else if (belongsToBlock(execution)) {
      finished.add(execution);
    } else if (SessionOwners.endedBefore(execution.session(), began)) {
      sawStaleSession = true;
    } else if (testRunsAlone
        && !isAnotherBlocks(execution)
        && !execution.query().is("IncrementalExecution")) {
      // Such as a pool thread that @BeforeAll made, which has the class's session and no tag.
      finished.add(execution);
    }
  }

  private boolean belongsToBlock(Execution execution) {
    SparkSession owner = execution.session();
    // A test's shared state is its alone. Tags are weaker: a pool thread keeps those of its maker.
    if (SessionOwners.isTests(owner) && !SessionOwners.endedBefore(owner, began)) {
      return SessionOwners.haveSameOwner(owner, session) && !isAnotherBlocks(execution);
    }
    return execution.tags.contains(tag) || (owner == session && !isAnotherBlocks(execution));
  }

  private boolean isAnotherBlocks(Execution execution) {
    return !execution.tags.contains(tag)
        && execution.tags.stream().anyMatch(other -> Capture.isRecording(other, session));
  }
}
