package io.github.planassert.capture;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelCaptureTest {
  @Test
  void inParallelModeTestsTakeTurnsAndEachSeesExactlyItsOwnPlans() {
    Runs.of(Runs.PARALLEL, Eight.class, OneMethod.class, Unannotated.class).assertAllPassed(16);
    assertThat(MOST_AT_ONCE).hasValue(1);
  }

  private static final AtomicInteger MOST_AT_ONCE = new AtomicInteger();
  private static final AtomicInteger RUNNING = new AtomicInteger();

  private static void capture(int number, SparkSession spark) {
    Dataset<Row> own = spark.sql("SELECT * FROM VALUES 1 AS t" + number);
    RUNNING.incrementAndGet();
    for (int round = 0; round < 10; round++) {
      assertThatPlans(
              spark,
              () -> {
                own.collectAsList();
                // The common pool's threads carry the tags and session of whichever test made them.
                CompletableFuture.runAsync(() -> own.limit(5).collectAsList()).get();
              })
          .hasSize(2)
          .reading("t" + number)
          .hasSize(2);
      MOST_AT_ONCE.accumulateAndGet(RUNNING.get(), Math::max);
    }
    RUNNING.decrementAndGet();
  }

  @Tag("fixture")
  @SparkLocal
  @org.junit.jupiter.api.parallel.Execution(ExecutionMode.CONCURRENT)
  static class Eight {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void captures(int number, SparkSession spark) {
      capture(number, spark);
    }
  }

  @Tag("fixture")
  static class OneMethod {
    @RepeatedTest(4)
    @SparkLocal
    void captures(SparkSession spark) {
      capture(9, spark);
    }
  }

  @Tag("fixture")
  static class Unannotated {
    @RepeatedTest(4)
    void waits() throws InterruptedException {
      RUNNING.incrementAndGet();
      Thread.sleep(300);
      RUNNING.decrementAndGet();
    }
  }

  @Nested
  @SparkLocal
  class OnOtherThreads {
    @Test
    void anInheritedExecutionIdHidesNoQuery(SparkSession spark) {
      spark.sparkContext().setLocalProperty("spark.sql.execution.root.id", "0");
      assertThatPlans(
              spark,
              () -> {
                spark.range(3).collectAsList();
                spark.range(3).repartition(2).collectAsList();
              })
          .hasSize(2);
    }

    @Test
    void aThreadOlderThanTheBlockIsCounted(SparkSession spark) throws Exception {
      ExecutorService pool = Executors.newSingleThreadExecutor();
      assertThatPlans(
              spark,
              () -> {
                pool.submit(() -> {}).get();
                assertThatPlans(spark, () -> pool.submit(() -> spark.range(3).count()).get())
                    .hasSize(1);
              })
          .hasSize(1);
      pool.shutdown();
    }

    @Test
    void anUntaggedQueryThatIsStillRunningLeavesTheAnswerOpen(SparkSession spark) throws Exception {
      ExecutorService pool = Executors.newSingleThreadExecutor();
      pool.submit(() -> {}).get();
      assertCannotTell(
          () ->
              assertThatPlans(
                  spark,
                  () -> {
                    spark.range(1).collectAsList();
                    Future<?> unused =
                        pool.submit(
                            () ->
                                spark
                                    .range(0, 1, 1, 1)
                                    .foreach(
                                        (ForeachFunction<Long>)
                                            id -> {
                                              STARTED.countDown();
                                              Thread.sleep(60_000);
                                            }));
                    STARTED.await();
                  }),
          "still running");
      pool.shutdown();
    }
  }

  private static final CountDownLatch STARTED = new CountDownLatch(1);
}
