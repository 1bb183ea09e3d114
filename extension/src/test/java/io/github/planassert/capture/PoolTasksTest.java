package io.github.planassert.capture;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.SparkVersion;
import io.github.planassert.testing.Runs;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Queries on pool threads, which keep the session of whoever made them. */
class PoolTasksTest {
  private static final Callable<Long> FINDS_ITS_SESSION =
      () -> SparkSession.builder().getOrCreate().range(9).distinct().count();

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
  void fromSpark4OnSoIsOneThatAsksForTheActiveSession() {
    assumeTrue(SparkVersion.isAtLeast(4, 0));
    SharedPool.task = () -> SparkSession.active().range(9).count();

    Runs.of(Runs.PARALLEL, SharedPool.class).assertAllPassed(2);
  }

  @Test
  void poolsThatTestsStartAndStopThemselvesAreTheirOwn() {
    Runs.of(Runs.PARALLEL, OwnPools.class).assertAllPassed(2);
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
}
