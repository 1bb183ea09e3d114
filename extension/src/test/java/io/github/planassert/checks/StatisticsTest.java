package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatFinalPlan;
import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.JoinAssert;
import io.github.planassert.PlanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.plan.Hazard;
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

  private JoinAssert skewOf(String sql) {
    return assertThatFinalPlan(spark.sql(sql)).usesSortMergeJoin();
  }
}
