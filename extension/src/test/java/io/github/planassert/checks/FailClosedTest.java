package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.planassert.PlanAssert;
import io.github.planassert.PlanSoftAssertions;
import io.github.planassert.Sizes;
import io.github.planassert.TableSize;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Scan;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Work that a plan hides, or that a fixture's size removes, must never pass as no work. */
class FailClosedTest extends Shop {
  private Dataset<Row> rows(int count) {
    return spark.createDataFrame(
        IntStream.range(0, count).mapToObj(i -> RowFactory.create(i, i)).toList(),
        StructType.fromDDL("k INT, v INT"));
  }

  @Test
  void groupingByADoubleIsRead() {
    plan("SELECT d, count(*) FROM (SELECT double(amount) AS d FROM orders) GROUP BY ROLLUP(d)")
        .hasShuffleCount(1);
    plan("SELECT count(DISTINCT day), count(DISTINCT double(amount)) FROM orders")
        .hasScanCount("orders", 1);
  }

  @Test
  void whatTheOptimizerDropsOverFewRowsCannotBeJudged() {
    assertCannotTell(
        assertThatPlan(rows(1).orderBy("v"))::hasNoShuffle, "removes the Sort", "at least 2 rows");
    assertCannotTell(
        assertThatPlan(rows(5).filter("k = 1").distinct())::hasNoShuffle, "at least 2 rows");
    assertCannotTell(
        assertThatPlan(rows(3).limit(10).selectExpr("explode(array(k))"))::hasNoShuffle,
        "at least 11 rows");
    assertCannotTell(assertThatPlan(rows(0).groupBy("k").count())::hasNoShuffle, "empty fixture");
    assertCannotTell(
        () ->
            assertThatPlan(spark.table("orders").select("day").except(rows(0).select("k")))
                .hasJoinCount(0),
        "empty fixture");
    assertThatPlan(rows(2).orderBy("v")).hasShuffleCount(1);
    assertThatPlan(Sizes.assume(rows(1), "1GB").orderBy("v")).hasShuffleCount(1);
    assertThatPlan(rows(1).limit(10)).hasNoShuffle();
  }

  @Test
  void anUnfilledCacheHidesNeitherAProductNorAHint() {
    Dataset<Row> orders = spark.table("orders");
    assertFails(
        assertThatPlan(orders.crossJoin(spark.table("customers")).cache())::hasNoHazards,
        "CARTESIAN_PRODUCT");
    assertFails(
        assertThatPlan(
                orders
                    .join(
                        spark.table("countries").hint("broadcast"),
                        functions.expr("country_id = code"),
                        "full")
                    .cache())
            ::honorsAllHints,
        "FULL OUTER");
  }

  @Test
  void anUnknownHintChangesNoPlanAndLeavesItsDatasetAlone() {
    Dataset<Row> orders = spark.table("orders");
    UnaryOperator<Dataset<Row>> joined =
        first ->
            first
                .join(spark.table("countries"))
                .join(spark.table("customers"))
                .where("customer_id = cust_id AND code = cust_id");

    assertThat(planOf(joined.apply(orders.hint("skew", "day"))))
        .hasToString(planOf(joined.apply(orders)).toString());
    assertFails(assertThatPlan(joined.apply(orders.hint("skew", "day")))::honorsAllHints, "SKEW");
    assertThatPlan(joined.apply(orders)).honorsAllHints();
  }

  @Test
  void aTimestampReachesParquetOnlyIfItIsNotInt96() {
    spark.sql("CREATE TABLE events (at TIMESTAMP) USING parquet");
    String late = "SELECT * FROM events WHERE at > TIMESTAMP '2026-01-01'";
    assertFails(() -> plan(late).scan("events").pushesFilterOn("at"), "INT96", "TIMESTAMP_MICROS");

    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    plan(late).scan("events").pushesFilterOn("at");

    spark.conf().set("spark.sql.parquet.filterPushdown.timestamp", false);
    assertFails(() -> plan(late).scan("events").pushesFilterOn("at"), "the parquet reader drops");
  }

  @Test
  void collationsAndVariants() {
    assumeTrue(SparkVersion.isAtLeast(4, 0));
    spark.sql("CREATE TABLE odd (id INT, name STRING COLLATE UTF8_LCASE, v VARIANT) USING parquet");
    assertFails(
        () -> plan("SELECT * FROM odd WHERE name = 'x'").scan("odd").pushesFilterOn("name"),
        "on no column");
    assertFails(() -> plan("SELECT id, v FROM odd").scan("odd").readsOnly("id"), "also reads v");
  }

  @Test
  void bucketsMustSpareAnOperatorItsShuffle() {
    spark.sql(
        "CREATE TABLE visits (code INT, page INT) USING parquet CLUSTERED BY (code) INTO 4 BUCKETS");
    String query =
        "SELECT /*+ BROADCAST(c) */ %s, count(*) FROM visits v JOIN (SELECT int(code) AS known FROM countries) c ON v.code = known GROUP BY 1";
    plan(query.formatted("v.code")).scan("visits").usesBuckets();
    assertFails(
        plan(query.formatted("page")).scan("visits")::usesBuckets, "no operator directly above");
  }

  @Test
  void adviceIsTrue() {
    assertFails(
        () -> from("countries LEFT JOIN orders ON code = country_id").usesBroadcastHashJoin(),
        "a LEFT OUTER join can broadcast only its right side");
    assertFails(
        () ->
            from("orders WHERE concat(note, 'x') = 'Brand#11#12'")
                .scan("orders")
                .pushesFilterOn("note"),
        "(concat(note, x) = Brand#11#12)");
    String grouped =
        "orders a JOIN (SELECT day, max(amount) FROM orders GROUP BY day) r USING (day)";
    assertFails(() -> from(grouped).usesBroadcastHashJoin(), "only an upper bound", "BROADCAST(r)");
    hinted("BROADCAST(r)", grouped).hasNoHazards();
    assertThat(
            failureOf(
                assertThatPlan(
                        spark
                            .table("orders")
                            .repartition(functions.col("day"))
                            .groupBy("day")
                            .count())
                    ::hasNoShuffle))
        .contains("would need a shuffle without it")
        .doesNotContain("removing that repartition");
    assertThat(
            failureOf(
                plan("SELECT day, count(DISTINCT amount) FROM orders GROUP BY day")::hasNoShuffle))
        .doesNotContain("bucketed");
  }

  @Test
  @TableSize(table = "customers", size = "200GB")
  void aRuntimeBloomFilterIsNamed() {
    assertFails(
        () ->
            from(LARGE + " JOIN calendar ON cal_day = o.amount WHERE kind = 'a'")
                .hasScanCount("calendar", 1),
        "once more to build a runtime Bloom filter");
  }

  @Test
  void aNodeEqualsOnlyItselfAndPrintsOneLine() {
    Join join = planOf(spark.sql("SELECT * FROM " + LARGE)).joins().get(0);
    assertThat(join)
        .isNotEqualTo(planOf(spark.sql("SELECT * FROM " + LARGE)).joins().get(0))
        .hasToString(join.describe());
  }

  @Test
  void assertJsOwnChecksWorkSoftlyToo() {
    PlanSoftAssertions softly = new PlanSoftAssertions();
    PlanAssert plan = softly.assertThatPlan(spark.sql("SELECT * FROM " + LARGE));
    plan.matches(whole -> whole.joins().isEmpty());
    plan.usesSortMergeJoin().satisfies(joins -> assertThat(joins).isEmpty());
    plan.scan("orders").is(new org.assertj.core.api.Condition<List<Scan>>(List::isEmpty, "empty"));
    softly
        .assertThatPlans(spark, () -> spark.range(2).count())
        .matches(plans -> plans.size() == 1)
        .matches(List::isEmpty);
    plan.usesCartesianProduct().matches(List::isEmpty);

    assertThat(softly.assertionErrorsCollected()).hasSize(5);
  }

  /** Takes its rows as Kafka's writer does, and then shuffles them. */
  public static class Sink implements CreatableRelationProvider {
    @Override
    public BaseRelation createRelation(
        SQLContext context,
        SaveMode mode,
        scala.collection.immutable.Map<String, String> options,
        Dataset<Row> data) {
      SparkObject.of(data)
          .get("queryExecution")
          .get("toRdd")
          .get("toJavaRDD")
          .get("repartition", 2)
          .run("count");
      return new BaseRelation() {
        @Override
        public SQLContext sqlContext() {
          return context;
        }

        @Override
        public StructType schema() {
          return data.schema();
        }
      };
    }
  }

  @Test
  void aCaptureSeesOrDoubtsWhatRunsOnRdds() {
    assertCannotTell(
        () ->
            assertThatPlans(
                    spark, () -> rows(3).write().format(Sink.class.getName()).mode("append").save())
                .single()
                .hasNoShuffle(),
        "the sink");
    assertCannotTell(
        () ->
            assertThatPlans(
                    spark,
                    () -> {
                      JavaSparkContext.fromSparkContext(spark.sparkContext())
                          .parallelize(List.of(1, 2))
                          .distinct()
                          .count();
                      rows(3).collectAsList();
                    })
                .allSatisfy(PlanAssert::hasNoHazards),
        "RDDs");

    Dataset<Row> older = rows(3).repartition(2).localCheckpoint();
    assertThatPlans(spark, () -> rows(3).repartition(2).localCheckpoint().collectAsList())
        .hasSize(2)
        .last()
        .hasNoShuffle();
    assertCannotTell(
        () ->
            assertThatPlans(spark, () -> rows(3).localCheckpoint().union(older).collectAsList())
                .last()
                .hasNoShuffle(),
        "checkpoint");
  }

  @Test
  void aUsersConditionPassesTheSameGate() {
    Dataset<Row> cut = rows(3).repartition(2).localCheckpoint();
    assertCannotTell(
        () -> assertThatPlan(cut).matches(plan -> plan.shuffles().isEmpty()), "checkpoint");
    assertCannotTell(
        () -> assertThatPlan(cut).doesNotMatch(plan -> !plan.shuffles().isEmpty()), "checkpoint");
    assertCannotTell(
        () ->
            assertThatPlans(spark, cut::collectAsList)
                .satisfies(plans -> assertThat(plans.get(0).shuffles()).isEmpty()),
        "checkpoint");

    Dataset<Row> partlySized = Sizes.assume(rows(3), "2TB").join(rows(2), "k");
    assertCannotTell(
        () -> assertThatPlan(partlySized).matches(plan -> plan.shuffles().isEmpty()),
        "fixture's size");
    assertCannotTell(
        () ->
            assertThatPlan(partlySized)
                .joinOn("k")
                .matches(joins -> joins.get(0).strategy().broadcasts()),
        "fixture's size");
  }
}
