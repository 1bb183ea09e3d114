package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatFinalPlan;
import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.JoinAssert;
import io.github.planassert.PlanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.plan.Hazard;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Reasons that need a table's real files, or a real run. */
@SparkLocal(autoBroadcastJoinThreshold = "4KB")
class StatisticsTest {
  private static final String SKEWED =
      "SELECT * FROM (SELECT if(id < 1900, 0, id) k, md5(string(id)) v FROM range(0, 2000, 1, 4)) a JOIN range(2000) b ON k = b.id";

  @SparkLocal.Session SparkSession spark;

  @Test
  void unknownSize() {
    spark.sql("CREATE TABLE rates (id BIGINT, zone INT) USING parquet PARTITIONED BY (zone)");
    String sql = "SELECT * FROM range(9999) JOIN rates USING (id)";

    assertFails(
        () -> assertThatPlan(spark.sql(sql)).broadcasts("rates"),
        "size unknown",
        "ANALYZE TABLE rates COMPUTE STATISTICS.");
    HazardsTest.assertOnly(
        Hazard.UNKNOWN_SIZE, assertThatPlan(spark.sql(sql)), "ANALYZE TABLE rates");
    assertThatPlan(spark.sql(sql.replace("*", "/*+ BROADCAST(rates) */ *"))).hasNoHazards();
    assertThatPlan(spark.table("rates")).hasNoHazards();

    spark.sql("ANALYZE TABLE rates COMPUTE STATISTICS");
    assertThatPlan(spark.sql(sql)).broadcasts("rates").hasNoHazards();
  }

  @Test
  void analyzeIsAdvisedOnlyIfTheFilesAreSmallEnough() {
    spark.sql(
        "CREATE TABLE rates USING parquet PARTITIONED BY (zone) AS SELECT id, md5(string(id)) v, 1 zone FROM range(0, 999, 1, 1)");
    String sql = "SELECT * FROM range(9999999) JOIN rates USING (id)";

    assertThat(
            failureOf(
                () -> assertThatPlan(spark.sql(sql)).broadcasts("rates"),
                "files of rates add up to"))
        .doesNotContain("ANALYZE");
    spark.sql("ANALYZE TABLE rates COMPUTE STATISTICS");
    assertThat(
            failureOf(
                () -> assertThatPlan(spark.sql(sql)).broadcasts("rates"), "(catalog statistics)"))
        .doesNotContain("ANALYZE", "add up to");
  }

  @Test
  @TableSize(table = "*", size = "actual")
  void adaptiveExecutionChangesTheJoin() {
    Dataset<Row> query =
        spark.sql(
            "SELECT * FROM range(0, 9999, 1, 2) a JOIN (SELECT id * 2 AS k FROM range(0, 9999, 1, 2) WHERE id < 5) b ON a.id = k");

    assertThatPlan(query).usesSortMergeJoin();
    assertFails(
        () -> assertThatFinalPlan(query).broadcasts("a"),
        "kept the shuffle of a",
        "(measured), over its broadcast threshold of 4.0 KiB");
    assertFails(
        () -> assertThatFinalPlan(query).broadcasts("b"),
        "most partitions are empty",
        "nonEmptyPartitionRatioForBroadcastJoin=0");
    spark.conf().set("spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin", 0);
    PlanAssert ended = assertThatFinalPlan(query);
    ended.usesBroadcastHashJoin().builds("b").isChosenBySize().hasHeadroom(2);
    assertFails(
        ended::usesSortMergeJoin,
        "adaptive execution changed it",
        "(measured)",
        "switched to a broadcast");
    assertFails(ended::hasNoShuffle, "had already run");
    assertFails(
        () -> ended.usesBroadcastHashJoin().hasHeadroom(9999),
        "spark.sql.adaptive.autoBroadcastJoinThreshold=");
    assertFails(
        ended.usesBroadcastHashJoin()::handlesSkew, "only in a sort-merge or shuffled hash join");
    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "20KB");
    assertFails(
        () -> assertThatFinalPlan(query).usesBroadcastHashJoin().hasHeadroom(9999),
        "threshold is 20.0 KiB");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1", shufflePartitions = 8)
  void skew() {
    assertFails(skewOf(SKEWED)::handlesSkew, "it split none");
    spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "4KB");
    spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "4KB");
    skewOf(SKEWED).handlesSkew();

    String grouped = "SELECT k, max(v) FROM (" + SKEWED + ") GROUP BY k";
    assertFails(
        skewOf(SKEWED.replace("JOIN", "FULL JOIN"))::handlesSkew, "neither side of a FULL OUTER");
    assertFails(
        skewOf("SELECT rank() OVER (PARTITION BY k ORDER BY v) FROM (" + SKEWED + ")")::handlesSkew,
        "the Window above");
    assertFails(
        assertThatFinalPlan(spark.sql(SKEWED + " JOIN range(2000) c ON k = c.id")).join("a", "b")
            ::handlesSkew,
        "the SortMergeJoin above");
    assertFails(skewOf(grouped)::handlesSkew, "forceOptimizeSkewedJoin=true");
    spark.conf().set("spark.sql.adaptive.forceOptimizeSkewedJoin", true);
    skewOf(grouped).handlesSkew();
    spark.conf().set("spark.sql.adaptive.skewJoin.enabled", false);
    assertFails(skewOf(SKEWED)::handlesSkew, "skewJoin.enabled is false");
  }

  @Test
  void onlyTheTableWithoutASizeIsBlamed() {
    spark.sql("CREATE TABLE rates (id BIGINT, zone INT) USING parquet PARTITIONED BY (zone)");
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", 0);
    PlanAssert plan =
        assertThatPlan(
            spark.sql(
                "SELECT * FROM range(9999) LEFT JOIN (SELECT id FROM rates UNION ALL SELECT id FROM range(5) few) u USING (id)"));

    assertThat(
            failureOf(
                plan::usesBroadcastHashJoin, "size of rates is unknown", "ANALYZE TABLE rates"))
        .doesNotContain("size of few");
    HazardsTest.assertOnly(Hazard.UNKNOWN_SIZE, plan);
  }

  @Test
  void statisticsThatAreTwiceTheFilesAreStale() throws IOException {
    spark.sql(
        "CREATE TABLE rates USING parquet AS SELECT id, md5(string(id)) v FROM range(0, 200, 1, 2)");
    spark.sql("ANALYZE TABLE rates COMPUTE STATISTICS NOSCAN");
    Files.delete(Path.of(URI.create(spark.table("rates").inputFiles()[0])));
    spark.catalog().refreshTable("rates");

    assertFails(
        () ->
            assertThatPlan(spark.sql("SELECT * FROM range(9999) JOIN rates USING (id)"))
                .broadcasts("rates"),
        "but its files add up to");
  }

  @Test
  @SparkLocal(shufflePartitions = 2, adaptiveAutoBroadcastJoinThreshold = "0")
  void aShuffleIsBlamedOnlyWhereItKeptAJoinFromBroadcasting() {
    String large = "(SELECT /*+ REPARTITION(2, id) */ * FROM range(999)) ";
    JoinAssert repartitioned =
        skewOf("SELECT * FROM " + large + "a JOIN " + large + "b USING (id)");

    assertFails(() -> repartitioned.builds("b"), "over its broadcast threshold of 0 B");
    assertFails(repartitioned::handlesSkew, "shuffles both its sides itself");
    assertThat(
            failureOf(
                () ->
                    assertThatFinalPlan(
                            spark.sql("SELECT * FROM " + large + "a JOIN range(3) USING (id)"))
                        .broadcasts("a")))
        .doesNotContain("kept the shuffle");
    assertFails(
        skewOf("SELECT v, count(*) FROM (" + SKEWED + ") GROUP BY v")::handlesSkew,
        "it split none");
  }

  private JoinAssert skewOf(String sql) {
    return assertThatFinalPlan(spark.sql(sql)).usesSortMergeJoin();
  }
}
