package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.suite;
import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.production;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanAssertions;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.internal.text.TextFiles;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Work that must not grow with its input, judged by the bytes that this thread allocates. */
class GrowthTest {
  @TempDir Path folder;

  private static long megabytes(Runnable work) {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return (threads.getCurrentThreadAllocatedBytes() - before) >> 20;
  }

  @Tag("fixture")
  static class NoQueries {
    @RepeatedTest(20)
    void run(TestInfo test) {
      assertThat(test.getDisplayName()).isNotEmpty();
    }
  }

  @Test
  void aSizesFileIsReadOnce() {
    Guarded guarded = new Guarded(folder).withSizes(production("1MB", "1MB") + " ".repeat(4 << 20));
    assertThat(guarded.check(suite(NoQueries.class))).isEmpty();

    assertThat(megabytes(() -> guarded.check(suite(NoQueries.class)))).isLessThan(20);
  }

  @Test
  void theBaseBranchIsComparedOnceInABuild() {
    Guarded guarded =
        new Guarded(folder)
            .with("planassert.runId", "one build")
            .with("planassert.compareTo", folder.resolve("base").toString());
    for (int i = 0; i < 600; i++) {
      String path = NoQueries.class.getName() + "/run.n" + i + ".plan";
      TextFiles.write(
          guarded.plans().resolve(path), "planassert baseline 3\nQuery\n  Scan t reads [a]\n");
      TextFiles.write(
          folder.resolve("base").resolve(path),
          "planassert baseline 3\nQuery\n  Scan t reads [" + (i == 0 ? "b" : "a") + "]\n");
    }
    long first = megabytes(() -> guarded.check(suite(NoQueries.class)));

    assertThat(megabytes(() -> guarded.check(suite(NoQueries.class)))).isLessThan(first / 2);
    assertThat(guarded.reportFile("report.md")).contains("reads 1 more column: a");
  }

  @Test
  @SparkLocal
  @TableSize(table = "*", size = "actual")
  void aUnionIsReadInProportionToItsBranches(SparkSession spark) {
    IntFunction<Long> cost =
        branches -> {
          Dataset<Row> union =
              spark.sql(
                  IntStream.range(0, branches)
                      .mapToObj(i -> "SELECT DISTINCT id % 5 FROM range(" + (i + 3) + ")")
                      .collect(joining(" UNION ALL ")));
          // Spark's own planning is not in proportion, and is not what is measured.
          assertThat(union.queryExecution().executedPlan()).isNotNull();
          return megabytes(() -> PlanAssertions.planOf(union));
        };
    assertThat(cost.apply(5)).as("the first plan, which loads classes").isPositive();

    assertThat(cost.apply(200)).isLessThan(15 * cost.apply(20));
  }
}
