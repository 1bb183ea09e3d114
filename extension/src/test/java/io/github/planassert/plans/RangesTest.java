package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.JoinAssert;
import io.github.planassert.PlanAssert;
import io.github.planassert.PlansAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Size;
import io.github.planassert.testing.Runs;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A size that is not known exactly is a range, and a verdict must hold across it. */
@SparkLocal
@TableSize(table = "big", size = "2TB")
class RangesTest {
  @SparkLocal.Session SparkSession spark;
  @TempDir Path folder;

  @BeforeAll
  static void createTables(SparkSession spark) {
    spark.sql("CREATE TABLE big (k INT, v BIGINT) USING parquet");
    spark.sql("CREATE TABLE facts USING parquet AS SELECT int(id) k, id w FROM range(0, 4, 1, 1)");
    spark.sql(
        "CREATE TABLE prices USING parquet PARTITIONED BY (day) AS SELECT 1 k, int(id) day FROM range(0, 2, 1, 1)");
    spark.sql(
        "CREATE TABLE rates (k INT, day INT, zone STRING) USING parquet PARTITIONED BY (day, zone)");
  }

  @Test
  @TableSize(table = "prices", size = "1GB")
  void aPartitionFilterKeepsAnythingUnlessThePartitionsAreStated() {
    PlanAssert plan = withBig(spark.table("prices").filter("day = 1"));
    assertCannotTell(plan::usesSortMergeJoin, "104.9 KiB to 1.0 GiB", "partitions = ...");
    assertCannotTell(plan::usesBroadcastHashJoin);
    assertCannotTell(plan::hasNoShuffle);
    plan.hasJoinCount(1)
        .doesNotBroadcast("big")
        .doesNotUse(JoinStrategy.CARTESIAN_PRODUCT)
        .hasNoHazards();
  }

  @Test
  @TableSize(table = "prices", size = "1GB", partitions = 365)
  @TableSize(table = "rates", size = "1GB", partitions = 365)
  void equalPartitionsDecideWhatNamesThem() {
    withBig(spark.table("prices").filter("day = 99")).broadcasts("prices");
    withBig(spark.table("prices").filter("day IN (1, 2, 3)")).broadcasts("prices");
    withBig(spark.table("prices").filter("day IN (1, 2, 3) OR day = 4")).usesSortMergeJoin();
    withBig(spark.table("rates").filter("day = 1 AND zone = 'a'")).broadcasts("rates");
    assertCannotTell(
        withBig(spark.table("prices").filter("day > 1"))::usesSortMergeJoin, "from one to all");
    assertCannotTell(withBig(spark.table("rates").filter("day = 1"))::usesBroadcastHashJoin);
  }

  /** Spark gives a table with no size no Bloom filter, and one that was analyzed gets one. */
  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  @TableSize(table = "prices", size = "2TB")
  @TableSize(table = "facts", size = "1MB")
  void anUnstatedAnalyzedLeavesABloomFilterOpen() {
    PlanAssert plan =
        assertThatPlan(spark.table("prices").join(spark.table("facts").filter("w = 1"), "k"));

    plan.usesSortMergeJoin();
    assertCannotTell(() -> plan.hasShuffleCount(3), "Bloom filter", "analyzed = ");
    assertCannotTell(() -> plan.hasScanCount("facts", 2), "Bloom filter");
  }

  @Test
  @TableSize(table = "prices", size = "2TB")
  @TableSize(table = "facts", size = "1MB")
  void andSoItDoesBelowTheShuffleOfABroadcastJoin() {
    PlanAssert plan =
        assertThatPlan(
            spark
                .table("prices")
                .groupBy("k")
                .count()
                .join(spark.table("facts").filter("w = 1"), "k"));

    assertCannotTell(() -> plan.hasShuffleCount(2), "Bloom filter");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  @TableSize(table = "prices", size = "1GB")
  @TableSize(table = "facts", size = "1MB")
  void butNotForATableThatIsTooSmallForOne() {
    assertThatPlan(spark.table("prices").join(spark.table("facts").filter("w = 1"), "k"))
        .hasShuffleCount(2);
  }

  @Test
  @TableSize(table = "prices", size = "4MB")
  @TableSize(table = "facts", size = "1MB")
  void overlappingRangesLeaveOnlyTheBuildSideOpen() {
    PlanAssert plan =
        assertThatPlan(spark.table("facts").join(spark.table("prices").filter("day = 1"), "k"));
    assertCannotTell(plan.usesBroadcastHashJoin()::buildsLeft);
    assertCannotTell(() -> plan.doesNotBroadcast("prices"));
    JoinAssert join =
        withBig(spark.table("prices").filter("day = 1"))
            .usesBroadcastHashJoin()
            .buildsRight()
            .hasHeadroom(2);
    assertCannotTell(() -> join.hasHeadroom(5), "the broadcast of prices");
  }

  @Test
  @TableSize(table = "prices", size = "3KB")
  @TableSize(table = "rates", size = "3KB", analyzed = false)
  void aPartitionedTableHasASizeOnlyOnceItIsAnalyzedOrPruned() {
    assertCannotTell(
        withBig(spark.table("prices"))::usesBroadcastHashJoin,
        "analyzed = true or analyzed = false");
    withBig(spark.table("prices").filter("day > 0")).broadcasts("prices");
    withBig(spark.table("rates")).usesSortMergeJoin();
    assertFails(withBig(spark.table("rates"))::hasNoHazards, "UNKNOWN_SIZE", "ANALYZE TABLE rates");
  }

  @Test
  @SparkLocal(conf = "spark.sql.cbo.enabled=true")
  @TableSize(table = "facts", size = "1GB")
  void theCostBasedOptimizerNeedsRows() {
    withBig(spark.table("facts")).usesSortMergeJoin();
    assertCannotTell(
        withBig(spark.table("facts").filter("w = 1"))::usesSortMergeJoin, "rows = ...");
  }

  @Test
  @SparkLocal(conf = "spark.sql.sources.fileCompressionFactor=4")
  @TableSize(table = "dim", size = "6MB")
  @TableSize(table = "facts", size = "6MB", analyzed = true)
  void theCompressionFactorAppliesToFilesAndNotToStatistics() {
    withBig(stored("dim")).usesSortMergeJoin();
    withBig(spark.table("facts")).broadcasts("facts");
    withBig(Sizes.assume(stored("other"), "6MB")).broadcasts("other");
  }

  @Test
  @TableSize(table = "clicks", size = "1GB", partitions = 365)
  void oneFolderIsOnePartition() {
    spark.table("prices").write().partitionBy("day").parquet(folder + "/clicks");
    withBig(spark.read().parquet(folder + "/clicks/day=1")).broadcasts("clicks");
    withBig(spark.read().parquet(folder + "/clicks").filter("day = 1")).usesSortMergeJoin();
    assertCannotTell(
        withBig(spark.read().parquet(folder + "/clicks/day=*"))::usesBroadcastHashJoin);
  }

  @Test
  @TableSize(table = "facts", size = "400GB")
  void aSizeOnAResultIsThatOfTheResultAndHidesNothing() {
    Dataset<Row> day = Sizes.assume(spark.table("rates").filter("day = 1"), "200MB");
    withBig(day).usesSortMergeJoin().and().scan("rates").prunesPartitionsOn("day");
    assertCannotTell(withBig(day.filter("zone = 'a'"))::usesSortMergeJoin, "after that filter");

    Dataset<Row> totals =
        Sizes.assume(
            spark.table("facts").join(spark.table("big"), "k").groupBy("k").count(), "1MB");
    withBig(totals.filter("k > 1"))
        .hasJoinCount(2)
        .hasShuffleCount(2)
        .broadcasts("facts")
        .scan("facts")
        .pushesFilterOn("k")
        .readsOnly("k");
    Dataset<Row> hinted =
        Sizes.assume(
            org.apache.spark.sql.functions.broadcast(spark.table("facts")).distinct().limit(9),
            "500MB");
    withBig(hinted).honorsAllHints().broadcasts("facts").containsOperator("GlobalLimit");
    assertThat(hinted.as("a").join(hinted.as("b"), "k").count()).isEqualTo(4);
  }

  @Test
  @TableSize(table = "facts", size = "400GB")
  void sizesFlowThroughWhatAJobKeeps() {
    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              Dataset<Row> facts = spark.table("facts");
              facts.write().saveAsTable("staged");
              facts.filter("w > 0").write().parquet(folder + "/filtered");
              facts.groupBy().max("k").toDF("k").write().parquet(folder + "/single");
              Dataset<Row> cached = facts.select("k").cache();
              cached.count();
              Map.of(
                      "a",
                      spark.table("staged"),
                      "b",
                      spark.read().parquet(folder + "/filtered"),
                      "c",
                      spark.read().parquet(folder + "/single"),
                      "d",
                      cached,
                      "e",
                      facts.localCheckpoint())
                  .forEach(
                      (name, rows) ->
                          spark.table("big").join(rows, "k").write().parquet(folder + "/" + name));
            });
    Stream.of("a", "d", "e").forEach(name -> plans.writingTo(name).single().usesSortMergeJoin());
    assertCannotTell(
        plans.writingTo("b").single()::usesSortMergeJoin, "@TableSize(table = \"filtered\"");
    plans.writingTo("b").single().hasNoHazards();
    plans.writingTo("c").single().broadcasts("single");
  }

  @Test
  void rowsInMemoryAreNullableAndNoTwoAreTheSameTable() {
    Sizes.assume(spark.range(3).toDF(), "2TB").createOrReplaceTempView("ids");
    assertFails(
        assertThatPlan(spark.sql("SELECT * FROM ids WHERE id NOT IN (SELECT id FROM ids)"))
            ::hasNoHazards,
        "OVERSIZED_BROADCAST");
    Dataset<Row> file = stored("same");
    assertThatPlan(Sizes.assume(file, "2TB").join(Sizes.assume(file, "1TB"), "k"))
        .hasShuffleCount(2);
    assertThatPlan(
            Sizes.assume(spark.range(9), "2TB").join(Sizes.assume(spark.range(9), "2TB"), "id"))
        .hasShuffleCount(2);
  }

  @Test
  @TableSize(table = "ids", size = "2TB")
  void soAreThoseOfADeclaredView() {
    spark.range(3).createOrReplaceTempView("ids");
    assertFails(
        assertThatPlan(spark.sql("SELECT * FROM ids WHERE id NOT IN (SELECT id + 1 FROM ids)"))
            ::hasNoHazards,
        "OVERSIZED_BROADCAST");
  }

  @Test
  void rowsThatAStatementSpellsOutAreNoFixture() {
    assertThatPlan(
            spark.sql(
                "SELECT * FROM big JOIN VALUES (1), (2) codes(k) USING (k) JOIN range(9) ON v = id"))
        .hasNoShuffle();
    spark.sql("CREATE TEMP VIEW codes AS SELECT * FROM VALUES (1), (2) t(k)");
    assertCannotTell(
        assertThatPlan(spark.sql("SELECT * FROM big JOIN codes USING (k)"))::hasNoShuffle);
  }

  @Test
  @TableSize(table = "*", size = "1TB")
  @TableSize(table = "raw/**", size = "1MB")
  @TableSize(table = "raw/hr/dim_*", size = "2MB")
  @TableSize(table = "raw/hr/dim_x", size = "3MB")
  void theMostSpecificOfEquallyNearNamesWins() {
    assertThat(
            Stream.of("lake/a", "raw/hr/a", "raw/hr/dim_a", "raw/hr/dim_x", "draw/a")
                .map(path -> Size.format(planOf(stored(path)).scans().get(0).size().bytes())))
        .containsExactly("1.0 TiB", "1.0 MiB", "2.0 MiB", "3.0 MiB", "1.0 TiB");
    assertThat(planOf(spark.table("big")).scans().get(0).size()).hasToString("1.0 TiB (declared)");
  }

  @Test
  void aSizeOnAMethodThatMatchesNothingFailsIt() {
    Map<String, Throwable> failures = Runs.of(Typos.class).failures();
    assertThat(failures).containsOnlyKeys("misspelt", "misspeltForAll");
    assertThat(failures.values())
        .allSatisfy(
            failure -> assertThat(failure).hasStackTraceContaining("names idz, but no query"));
  }

  @Tag("fixture")
  @TableSize(table = "unused", size = "1MB")
  static class Typos {
    @Test
    @TableSize(table = "idz", size = "1GB")
    void misspelt(SparkSession spark) {
      assertThatPlan(spark.range(2).as("ids")).hasNoShuffle();
    }

    @RepeatedTest(2)
    @TableSize(table = "idz", size = "1GB")
    void misspeltForAll(SparkSession spark) {
      misspelt(spark);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "ids"})
    @TableSize(table = "ids", size = "1GB")
    void usedByOneRun(String name, SparkSession spark) {
      assertThatPlan(spark.range(2).as(name)).hasNoShuffle();
    }

    @Test
    @TableSize(table = "idz", size = "1GB")
    void alreadyTold(SparkSession spark) {
      assertFails(assertThatPlan(spark.range(2))::readsFromCache);
    }

    @Test
    @TableSize(table = "dim_*", size = "1GB")
    void aPattern(SparkSession spark) {
      misspelt(spark);
    }
  }

  private PlanAssert withBig(Dataset<Row> other) {
    return assertThatPlan(spark.table("big").join(other, "k"));
  }

  private Dataset<Row> stored(String path) {
    spark.table("facts").write().parquet(folder + "/" + path);
    return spark.read().parquet(folder + "/" + path);
  }
}
