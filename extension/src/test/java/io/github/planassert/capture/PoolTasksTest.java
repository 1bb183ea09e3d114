package io.github.planassert.capture;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.SparkVersion;
import io.github.planassert.internal.spark.session.SharedContext;
import io.github.planassert.testing.Runs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinTask;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import scala.util.Properties;

/** Queries on pool threads, which keep the session of whoever made them. */
class PoolTasksTest {
  private static final Callable<Long> FINDS_ITS_SESSION =
      () -> SparkSession.builder().getOrCreate().range(9).distinct().count();
  private static final Callable<Long> ASKS_FOR_THE_ACTIVE_SESSION =
      () -> SparkSession.active().range(9).count();

  @Test
  void aPoolOfTheClassIsSeenWhileNoOtherTestRuns() {
    Runs.of(PoolOfTheClass.class).assertAllPassed(2);
  }

  @Test
  void aPoolOfTheClassIsNoVerdictInParallelMode() {
    assertThat(Runs.of(Runs.PARALLEL, PoolOfTheClass.class).failures().values())
        .hasSize(2)
        .allSatisfy(
            failure -> assertThat(failure).hasMessageContainingAll("cannot tell", "shared pool"));
  }

  @Test
  void aTaskThatFindsAnotherRunningTestsSessionIsNoVerdict() {
    SharedPool.task = FINDS_ITS_SESSION;

    Runs.of(Runs.PARALLEL, SharedPool.class).assertAllPassed(2);
  }

  @Test
  void soIsOneThatAsksForTheActiveSession() {
    SharedPool.task = ASKS_FOR_THE_ACTIVE_SESSION;

    Runs.of(Runs.PARALLEL, SharedPool.class).assertAllPassed(2);
  }

  /** The limit is less than the minute for which a class that still runs is waited for. */
  @Test
  @Timeout(55)
  void soAreBothOnAContextThatAnotherClassLeftRunning() {
    SparkSession foreign =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .getOrCreate();
    // This class plays the one that has ended.
    SharedContext.countGuests();
    SharedContext.guestLeaves();
    try {
      for (Callable<Long> task : List.of(FINDS_ITS_SESSION, ASKS_FOR_THE_ACTIVE_SESSION)) {
        SharedPool.task = task;

        Runs.of(Runs.PARALLEL, SharedPool.class).assertAllPassed(2);
      }
      Runs.of(Runs.PARALLEL, OwnPools.class).assertAllPassed(2);
    } finally {
      SharedContext.guestArrives();
      foreign.stop();
    }
  }

  @Test
  void poolsThatTestsStartAndStopThemselvesAreTheirOwn() {
    Runs.of(Runs.PARALLEL, OwnPools.class).assertAllPassed(2);
  }

  @Test
  void aPoolLeftRunningDisturbsNoOtherTestIfItsTasksAreHandedTheSession() {
    assumeFalse(
        !SparkVersion.isAtLeast(4, 0) && Properties.versionNumberString().startsWith("2.13"));

    Runs.of(Runs.PARALLEL, PoolsLeftRunning.class).assertAllPassed(2);
  }

  @Test
  void aTaskThatAWaitingWorkerOfJUnitTakesIsNotLost() {
    Map<String, String> twoWorkers = new HashMap<>(Runs.PARALLEL);
    twoWorkers.put("junit.jupiter.execution.parallel.config.fixed.parallelism", "2");

    Runs.of(twoWorkers, HelpingWorker.class).assertAllPassed(2);
  }

  @Tag("fixture")
  @SparkLocal(shufflePartitions = 1)
  static class PoolOfTheClass {
    private static ExecutorService pool;
    private static Dataset<Long> ofTheClass;

    @BeforeAll
    static void start(SparkSession spark) throws Exception {
      pool = Executors.newSingleThreadExecutor();
      ofTheClass = pool.submit(() -> spark.range(9).distinct()).get();
    }

    @AfterAll
    static void stop() {
      pool.shutdown();
    }

    @Test
    void withTheThreadsSession(SparkSession spark) {
      assertSeen(spark, FINDS_ITS_SESSION);
    }

    @Test
    void withADatasetOfTheClass(SparkSession spark) {
      assertSeen(spark, ofTheClass::count);
    }

    private static void assertSeen(SparkSession spark, Callable<Long> task) {
      assertThatPlans(
              spark,
              () -> {
                spark.range(1).count();
                pool.submit(task).get();
              })
          .hasSize(2);
    }
  }

  @Tag("fixture")
  @SparkLocal(shufflePartitions = 1)
  @Timeout(60)
  static class SharedPool {
    private static final CyclicBarrier MEET = new CyclicBarrier(2);
    static Callable<Long> task;
    private static ExecutorService pool;

    @BeforeAll
    static void start() {
      pool = Executors.newSingleThreadExecutor();
    }

    @AfterAll
    static void stop() {
      pool.shutdown();
    }

    @Test
    void makesTheThread(SparkSession spark) throws Exception {
      assertThat(pool.submit(SparkSession::active).get()).isSameAs(spark);
      MEET.await();
      MEET.await();
    }

    @Test
    void usesTheThread(SparkSession spark) throws Exception {
      MEET.await();
      assertThatPlans(spark, () -> pool.submit(() -> spark.range(9).count()).get()).hasSize(1);
      assertCannotTell(
          () ->
              assertThatPlans(
                  spark,
                  () -> {
                    spark.range(1).count();
                    pool.submit(task).get();
                    MEET.await();
                  }),
          "shared pool");
    }
  }

  @Tag("fixture")
  @SparkLocal(shufflePartitions = 1)
  @Timeout(60)
  static class OwnPools {
    private static final CyclicBarrier MEET = new CyclicBarrier(2);

    @RepeatedTest(2)
    void runsAJob(SparkSession spark) {
      assertThatPlans(
              spark,
              () -> {
                ExecutorService pool = Executors.newSingleThreadExecutor();
                MEET.await();
                pool.submit(FINDS_ITS_SESSION).get();
                MEET.await();
                pool.shutdown();
              })
          .hasSize(1);
    }
  }

  @Tag("fixture")
  @SparkLocal(shufflePartitions = 1)
  @Timeout(60)
  static class PoolsLeftRunning {
    private static final CyclicBarrier MEET = new CyclicBarrier(2);
    private static final List<ExecutorService> POOLS = new CopyOnWriteArrayList<>();

    @AfterAll
    static void stop() {
      POOLS.forEach(ExecutorService::shutdown);
    }

    @RepeatedTest(2)
    void runsAJob(SparkSession spark) {
      ExecutorService pool = Executors.newSingleThreadExecutor();
      POOLS.add(pool);
      assertThatPlans(
              spark,
              () -> {
                MEET.await();
                pool.submit(() -> spark.range(9).count()).get();
                MEET.await();
              })
          .hasSize(1);
    }
  }

  /** The worker that runs the class takes a task of the other while it waits for that test. */
  @Tag("fixture")
  @SparkLocal(shufflePartitions = 1)
  @Timeout(60)
  static class HelpingWorker {
    // Latches, since the pool would add a worker for one that waits on a barrier or a future.
    private static final CountDownLatch FORKED = new CountDownLatch(1);
    private static final CountDownLatch DONE = new CountDownLatch(1);
    private static Thread ofTheClass;

    @BeforeAll
    static void start() {
      ofTheClass = Thread.currentThread();
    }

    @Test
    void one(SparkSession spark) throws InterruptedException {
      forkOrLeave(spark);
    }

    @Test
    void other(SparkSession spark) throws InterruptedException {
      forkOrLeave(spark);
    }

    private static void forkOrLeave(SparkSession spark) throws InterruptedException {
      if (Thread.currentThread() == ofTheClass) {
        FORKED.await();
        return;
      }
      assertCannotTell(
          () ->
              assertThatPlans(
                  spark,
                  () -> {
                    spark.range(1).count();
                    ForkJoinTask<Long> task =
                        ForkJoinTask.adapt(
                                () -> {
                                  long rows = FINDS_ITS_SESSION.call();
                                  DONE.countDown();
                                  return rows;
                                })
                            .fork();
                    FORKED.countDown();
                    DONE.await();
                    task.join();
                  }),
          "shared pool");
    }
  }
}
