package io.github.planassert.capture;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelCaptureTest {
  @Test
  void eightTestsInParallelEachSeeExactlyTheirOwnPlans() {
    Runs.of(Runs.PARALLEL, Eight.class).assertAllPassed(8);

    assertThat(Eight.MOST_AT_ONCE).hasValueGreaterThan(3);
  }

  @Tag("fixture")
  @SparkLocal
  static class Eight {
    static final AtomicInteger MOST_AT_ONCE = new AtomicInteger();
    private static final AtomicInteger RUNNING = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void captures(int number, SparkSession spark) throws Exception {
      Dataset<Row> own = spark.sql("SELECT * FROM VALUES 1 AS t" + number);
      MOST_AT_ONCE.accumulateAndGet(RUNNING.incrementAndGet(), Math::max);
      for (int round = 0; round < 50; round++) {
        assertThatPlans(
                spark,
                () -> {
                  own.collectAsList();
                  // The common pool's threads carry the tags and session of whichever test made
                  // them.
                  CompletableFuture.runAsync(() -> own.limit(5).collectAsList()).get();
                })
            .hasSize(2)
            .reading("t" + number)
            .hasSize(2);
      }
      RUNNING.decrementAndGet();
    }
  }
}
