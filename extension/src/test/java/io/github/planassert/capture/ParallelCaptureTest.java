package io.github.planassert.capture;

import static io.github.planassert.PlanAssertions.assertThatPlans;

import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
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
  }

  @Tag("fixture")
  @SparkLocal
  static class Eight {
    private static final CyclicBarrier TOGETHER = new CyclicBarrier(8);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void captures(int number, SparkSession spark) throws Exception {
      Dataset<Row> own = spark.sql("SELECT * FROM VALUES 1 AS t" + number);
      TOGETHER.await(2, TimeUnit.MINUTES);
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
    }
  }
}
