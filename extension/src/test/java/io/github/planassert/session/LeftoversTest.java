package io.github.planassert.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.SparkLocal;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

@SparkLocal
@TestMethodOrder(MethodOrderer.MethodName.class)
class LeftoversTest {
  private static final Semaphore BUSY = new Semaphore(0);
  private static volatile boolean over;
  private static SparkContext first;

  @AfterAll
  static void releaseTheTasks() {
    over = true;
  }

  private static void leaveRunning(SparkSession spark, ForeachFunction<Long> task)
      throws InterruptedException {
    Thread job = new Thread(() -> spark.range(0, 6, 1, 6).foreach(task));
    job.setUncaughtExceptionHandler((thread, cancelled) -> {});
    job.start();
    assertThat(BUSY.tryAcquire(2, 60, TimeUnit.SECONDS)).isTrue();
  }

  private static void remember(SparkContext context) {
    first = context;
  }

  @Test
  void aLeavesJobsAGroupAndAProperty(SparkSession spark) throws InterruptedException {
    remember(spark.sparkContext());
    spark.sparkContext().setLocalProperty("mine", "1");
    spark.sparkContext().setJobGroup("group", "left behind", false);
    leaveRunning(
        spark,
        id -> {
          BUSY.release();
          Thread.sleep(600_000);
        });
  }

  @Test
  @Timeout(60)
  void bFindsNoneAndLeavesTasksThatIgnoreInterrupts(SparkSession spark)
      throws InterruptedException {
    assertThat(spark.sparkContext()).isSameAs(first);
    assertThat(spark.sparkContext().getLocalProperties())
        .doesNotContainKeys("mine", "spark.jobGroup.id");
    assertThat(spark.range(4).count()).isEqualTo(4);
    BUSY.drainPermits();
    leaveRunning(
        spark,
        id -> {
          BUSY.release();
          while (!over) {
            Thread.interrupted();
            LockSupport.parkNanos(10_000_000);
          }
        });
  }

  @Test
  @Timeout(60)
  void cStillRunsAJob(SparkSession spark) {
    assertThat(spark.range(4).count()).isEqualTo(4);
  }

  @Test
  void dAStackOverflowInATaskFailsOnlyItsQuery(SparkSession spark) {
    assertThatThrownBy(() -> spark.range(1).foreach((ForeachFunction<Long>) LeftoversTest::depth))
        .hasStackTraceContaining("StackOverflowError");
    assertThat(spark.range(4).count()).isEqualTo(4);
  }

  private static long depth(long from) {
    return from < 0 ? 0 : 1 + depth(from + 1);
  }
}
