package io.github.planassert.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.Meters;
import com.acme.Reading;
import com.acme.Sparks;
import com.acme.StreamSuite;
import com.acme.TypedSuite;
import io.github.planassert.PlanGuard;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guard on suites that know nothing of it. */
class SuitesTest {
  private static int rounds;

  @TempDir Path folder;

  @AfterEach
  void stopSpark() {
    Sparks.builder().getOrCreate().stop();
  }

  @Test
  void baselinesAreTheSameInAnyOrderAndInParallel() throws ClassNotFoundException {
    Class<?>[] suites = {
      Class.forName("com.acme.LazySessionSuite"), TypedSuite.class, StreamSuite.class
    };
    Guarded guarded = new Guarded(folder, "com.acme");
    Runs.of(suites).assertAllPassed(7);
    guarded.run("update", Map.of(), suites).assertAllPassed(7);

    Map<String, String> baselines = guarded.baselines();
    assertThat(baselines.get("oneClickIsOneVisit"))
        .isEqualTo(baselines.get("startsAVisitAfterAPause"))
        .contains("SortMergeJoin", "Window");
    assertThat(baselines.get("findsThePeak")).containsOnlyOnce("Query").contains("lambda");
    assertThat(baselines.get("countsMeters"))
        .contains("RddShuffle reduceByKey", "Aggregate by [Meters.meterCount#1.*]");
    assertThat(baselines.get("alertsOnEachBatch"))
        .containsOnlyOnce("Write alerts")
        .contains("SortMergeJoin", "Scan incoming");
    for (int seed = 0; seed < 2; seed++) {
      Map<String, String> order = new HashMap<>(seed % 2 == 0 ? Runs.PARALLEL : Map.of());
      order.putAll(
          Map.of(
              "junit.jupiter.testmethod.order.default",
              MethodOrderer.Random.class.getName(),
              "junit.jupiter.testclass.order.default",
              ClassOrderer.Random.class.getName(),
              "junit.jupiter.execution.order.random.seed",
              String.valueOf(seed)));
      guarded.run("check", order, suites).assertAllPassed(7);
    }
  }

  @Test
  void theFirstReportSaysWhatIsAlreadyWrong() {
    Guarded guarded = new Guarded(folder, "");
    rounds = 3;
    assertThat(guarded.run("check", Map.of(), Jobs.class).failures().get("audits"))
        .hasMessageContainingAll("there is no baseline", "audits.guard.plan");

    assertThat(guarded.report())
        .containsOnlyOnce(": ACTION_IN_LOOP (readings)")
        .contains(
            "Try: one query for all rounds",
            "SMALL_FILES (out)",
            "SCHEMA_INFERENCE (in)",
            "7 queries in 3 tests of 1 class")
        .doesNotContain("UNUSED_CACHE");
    assertThat(folder.resolve("report/sizes-to-fill-in.json"))
        .content()
        .contains("\"readings\": {\"size\": \"100GB\"}")
        .doesNotContain("\"in\"");
  }

  @Test
  void onlyATestThatPassesHasABaselineAndALoopsCountDoesNotShow() {
    Guarded guarded = new Guarded(folder, "");
    rounds = 3;
    assertThat(guarded.run("update", Map.of(), Jobs.class).failures()).containsOnlyKeys("fails");
    assertThat(guarded.baselines()).containsOnlyKeys("audits", "class", "runsAMain");
    rounds = 6;
    assertThat(guarded.run("check", Map.of(), Jobs.class).failures()).containsOnlyKeys("fails");

    rounds = -1;
    assertThat(guarded.run("check", Map.of(), Jobs.class).failures().get("audits"))
        .hasMessageContaining("is gone");
    guarded.run("update", Map.of(), Jobs.class);
    assertThat(guarded.baselines()).containsOnlyKeys("class", "runsAMain");
  }

  @Test
  void takesSizesFromAnnotationsAndFromTheRunsFile() throws IOException {
    Guarded guarded = new Guarded(folder, "");
    Path sizes =
        Files.writeString(
            folder.resolve("sizes.json"), "{\"tables\": {\"limits\": {\"size\": \"1MB\"}}}");
    guarded
        .run(
            "update",
            Map.of("planassert.guard", "com.acme", "planassert.sizes", sizes.toString()),
            StreamSuite.class)
        .assertAllPassed(1);
    stopSpark();
    guarded.run("update", Map.of(), OnOurSession.class).assertAllPassed(1);

    assertThat(guarded.baselines().get("alertsOnEachBatch")).contains("BroadcastHashJoin");
    assertThat(guarded.baselines().get("audits"))
        .containsOnlyOnce("Aggregate by [readings.meter]")
        .contains("Cache readings")
        .doesNotContain("ACTION_IN_LOOP");
  }

  @Test
  void isNeverOffInSilence() {
    assertThat(
            new Guarded(folder, "com.acne").run("check", Map.of(), TypedSuite.class).onlyFailure())
        .hasMessageContaining("no class outside the tests is in the package com.acne");
    assertThat(
            new Guarded(folder, getClass().getPackageName())
                .run("check", Map.of(), TypedSuite.class)
                .onlyFailure())
        .hasMessageContaining("would check nothing");
  }

  @Tag("fixture")
  @PlanGuard(code = "com.acme")
  @TableSize(table = "in", size = "4TB")
  static class Jobs {
    private SparkSession spark;

    @BeforeAll
    static void warmUp() {
      Meters.meterCount(
          Sparks.builder()
              .getOrCreate()
              .createDataset(List.of(Reading.of(1, 1)), Encoders.bean(Reading.class)));
    }

    @BeforeEach
    void start() {
      spark = Sparks.builder().getOrCreate();
    }

    @AfterEach
    void stop() {
      spark.stop();
    }

    @Test
    void audits(@TempDir Path root) {
      if (rounds >= 0) {
        Meters.audit(readings(spark, root), root.toString(), rounds);
      }
    }

    @Test
    void runsAMain(@TempDir Path root) {
      spark.sql("SELECT 1 meter, 2 value").write().json(root + "/in");
      Meters.main(new String[] {root.toString()});
      assertThat(spark.sparkContext().isStopped()).isTrue();
    }

    @Test
    void fails(@TempDir Path root) {
      Meters.audit(readings(spark, root), root.toString(), 0);
      throw new AssertionError("wrong rows");
    }

    @Test
    @PlanGuard(enabled = false)
    void optsOut(@TempDir Path root) {
      Meters.audit(readings(spark, root), root.toString(), 0);
    }

    @Test
    void checksOnlyItself(@TempDir Path root) {
      assertThat(readings(spark, root).distinct().count()).isEqualTo(1);
    }
  }

  @Tag("fixture")
  @SparkLocal
  @PlanGuard(code = "com.acme")
  static class OnOurSession {
    @Test
    @TableSize(table = "readings", size = "1MB")
    void audits(SparkSession spark, @TempDir Path root) {
      Meters.audit(readings(spark, root), root.toString(), 3);
    }
  }

  private static Dataset<Row> readings(SparkSession spark, Path root) {
    spark.sql("SELECT 1 meter, 2 value").write().parquet(root + "/readings");
    return spark.read().parquet(root + "/readings");
  }
}
