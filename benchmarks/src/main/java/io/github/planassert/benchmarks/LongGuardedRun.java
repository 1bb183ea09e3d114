package io.github.planassert.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanGuard;
import io.github.planassert.SparkLocal;
import io.github.planassert.benchmarks.jobs.Jobs;
import java.lang.management.ManagementFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.RepeatedTest;

/** What 1,000 guarded tests leave in the heap. */
@SparkLocal
@PlanGuard(code = "io.github.planassert.benchmarks.jobs")
class LongGuardedRun {
  @RepeatedTest(1000)
  void findsLargestOrders(SparkSession spark) {
    assertThat(
            Jobs.largestOf(spark.range(0, 12, 1, 1).selectExpr("id % 4 customer", "id amount"))
                .count())
        .isEqualTo(4);
  }

  @AfterAll
  static void report() {
    System.gc();
    var heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    System.out.println(
        "1,000 guarded tests leave "
            + (heap.getUsed() >> 20)
            + " of "
            + (heap.getMax() >> 20)
            + " MB in use.");
  }
}
