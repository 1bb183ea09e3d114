package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatFinalPlan;
import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.plan.JoinStrategy.BROADCAST_HASH;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.planassert.PlanAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Write;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reader on every kind of plan, and the promise that looking changes nothing. */
@SparkLocal
class ReadingTest {
  @SparkLocal.Session SparkSession spark;

  @Test
  void planningRunsNoJobAndLeavesTheDatasetUnplanned() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM range(9) WHERE id > (SELECT max(id) - 3 FROM range(7))");
    int jobs = spark.sparkContext().dagScheduler().numTotalJobs();

    assertThatPlan(query).hasScanCount(2);

    assertThat(spark.sparkContext().dagScheduler().numTotalJobs()).isEqualTo(jobs);
    query.cache();
    assertThat(query.queryExecution().executedPlan().toString()).contains("InMemoryTableScan");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "1KB")
  void answersTheSameAfterTheDatasetHasRun() {
    Dataset<Row> query =
        spark
            .range(9999)
            .join(spark.range(9999).filter("id < 3"), "id")
            .join(spark.range(9999).selectExpr("id % 7 AS id").distinct(), "id");
    String before = planOf(query).toString();
    String ended = failureOf(() -> assertThatFinalPlan(query).hasJoinCount(9));

    assertThat(query.queryExecution().executedPlan().toString()).contains("isFinalPlan=false");
    assertThat(query.collectAsList()).hasSize(3);

    assertThat(planOf(query)).hasToString(before);
    assertThat(before).doesNotContain("BroadcastHashJoin");
    assertThat(ended).contains("BroadcastHashJoin");
  }

  @Test
  void plansAnewEachTime() {
    spark.sql("CREATE TABLE t (id BIGINT) USING parquet");
    Dataset<Row> query = spark.table("t").join(spark.range(99), "id");
    Plan first = planOf(query);

    spark.sql("INSERT INTO t SELECT id FROM range(0, 9999, 1, 1)");
    assertThatPlan(first).broadcasts("t");
    assertThatPlan(query).doesNotBroadcast("t");
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    assertThatPlan(query).usesSortMergeJoin();
    query.cache();
    assertThatPlan(query).readsFromCache();
    query.unpersist();
    assertThatPlan(query).usesSortMergeJoin();
  }

  @Test
  void aWriteIsReadButNeverRunAgain() {
    spark.sql("CREATE TABLE t (id BIGINT) USING parquet");
    Dataset<Row> insert =
        spark.sql(
            "INSERT INTO t SELECT /*+ MERGE(b) */ id FROM range(3) a JOIN (SELECT id % 5 AS id FROM range(5)) b USING (id)");

    assertThatPlan(insert).honorsAllHints().join("a", "b").uses(SORT_MERGE);
    assertThatFinalPlan(insert).hasJoinCount(1);

    assertThat(planOf(insert).nodes(Write.class))
        .singleElement()
        .satisfies(write -> assertThat(write.target().name()).isEqualTo("t"));
    assertThat(spark.table("t").count()).isEqualTo(3);
    assertCannotTell(
        assertThatPlan(spark.sql("CREATE TABLE u USING parquet AS SELECT DISTINCT id FROM t"))
            ::hasNoShuffle,
        "assertThatPlans");
  }

  public static class Item implements java.io.Serializable {
    private static final long serialVersionUID = 1;
    private long id;

    public long getId() {
      return id;
    }

    public void setId(long id) {
      this.id = id;
    }
  }

  @Test
  void typedJoinKeysAreNamedWithoutTheirTuple() {
    Dataset<Item> left = spark.range(900).as("l").as(Encoders.bean(Item.class));
    Dataset<Item> right = spark.range(9).as("r").as(Encoders.bean(Item.class));

    assertThatPlan(left.joinWith(right, left.col("id").equalTo(right.col("id"))))
        .joinOn("id")
        .hasKeys("l.id", "r.id")
        .builds(right)
        .builds("r");
  }

  @Test
  void rowsInMemoryKeepTheirNamesThroughFolding() {
    spark
        .sql("SELECT * FROM VALUES (1, 'a'), (2, 'b') AS t(id, name)")
        .createOrReplaceTempView("names");
    Dataset<Row> facts =
        spark.createDataFrame(
            List.of(RowFactory.create(1, 5L), RowFactory.create(2, 6L), RowFactory.create(2, 7L)),
            StructType.fromDDL("id INT, amount BIGINT"));
    Dataset<Row> query =
        facts.join(
            broadcast(spark.table("names").selectExpr("id + 0 AS key").filter("key > 0")),
            expr("id = key"));

    assertThatPlan(query)
        .broadcasts("names")
        .doesNotBroadcast(facts)
        .hasScanCount(2)
        .honorsAllHints();
    assertThatPlan(spark.sql("SELECT 1")).hasScanCount(0).hasNoShuffle();
  }

  @Test
  void anEmptyFixtureInMemoryProvesNothing() {
    Dataset<Row> empty = spark.createDataFrame(List.<Row>of(), StructType.fromDDL("id BIGINT"));

    assertCannotTell(
        assertThatPlan(spark.range(9).join(empty, "id"))::hasNoShuffle, "empty fixture");
    assertCannotTell(
        () -> assertThatPlan(spark.range(9).join(empty, "id", "left")).doesNotUse(SORT_MERGE),
        "empty fixture");
    assertThatPlan(empty.filter("id > 1")).hasNoShuffle();
    Dataset<Row> one = spark.sql("SELECT * FROM VALUES 1L t(id)");
    assertCannotTell(
        assertThatPlan(spark.range(9).join(one.filter("id > 5"), "id"))::hasNoShuffle,
        "whose rows a filter drops");
    assertThatPlan(spark.range(9).join(one, "id").filter("1 = 0")).hasJoinCount(0);
  }

  @Test
  void fixturesWithEqualRowsAreToldApart() {
    Dataset<Row> one = spark.sql("SELECT * FROM VALUES 1 t(id)");
    Dataset<Row> twin = spark.sql("SELECT * FROM VALUES 1 t(id)");
    PlanAssert plan = assertThatPlan(one.join(broadcast(twin), "id"));

    plan.broadcasts(twin).doesNotBroadcast(one);
    assertFails(() -> plan.broadcasts(one));
    assertFails(() -> assertThatPlan(one.join(broadcast(one), "id")).doesNotBroadcast(one));
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left_anti"})
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void workThatAdaptiveExecutionRemovedIsNotRuledOut(String type) {
    Dataset<Row> query =
        spark
            .range(9)
            .selectExpr("id % 5 AS id")
            .join(spark.range(9).selectExpr("id % 7 AS id").filter("id > 50"), "id", type);

    assertCannotTell(
        () -> assertThatFinalPlan(query).doesNotUse(SORT_MERGE), "found part of the query empty");
  }

  @Test
  void aRecursiveCteIsOpaque() {
    assumeTrue(SparkVersion.isAtLeast(4, 1));
    PlanAssert plan =
        assertThatPlan(
            spark.sql(
                "WITH RECURSIVE r(n) AS (SELECT 1L UNION ALL SELECT n + 1 FROM r JOIN range(5) ON n = id) SELECT * FROM r"));

    plan.containsOperator("UnionLoop");
    assertCannotTell(() -> plan.hasJoinCount(0), "recursive CTE");
    assertCannotTell(() -> plan.doesNotUse(BROADCAST_HASH));
    spark.range(5).createOrReplaceTempView("t");
    assertCannotTell(
        () ->
            assertThatPlan(
                    spark.sql(
                        "WITH RECURSIVE r(n) AS (SELECT 1L UNION ALL SELECT n + 1 FROM r JOIN t ON n = id) SELECT * FROM r JOIN t ON n = id"))
                .scan("t"),
        "every scan of t");
  }

  @Test
  void anRddIsOpaqueOnlyIfItHasWorkBehindIt() {
    StructType schema = StructType.fromDDL("id BIGINT");
    var plain =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(List.of(RowFactory.create(1L)));

    assertThatPlan(spark.createDataFrame(plain, schema)).hasNoShuffle().hasScanCount(1);
    assertCannotTell(
        assertThatPlan(spark.createDataFrame(plain.repartition(2), schema))::hasNoShuffle, "RDD");
    assertCannotTell(
        assertThatPlan(spark.createDataFrame(spark.range(3).toDF().javaRDD(), schema))
            ::hasNoShuffle,
        "RDD");
  }

  @Test
  @SparkLocal(conf = "spark.sql.sources.useV1SourceList=")
  void v2FileScans(@TempDir Path folder) {
    String path = folder.resolve("sales").toString();
    spark
        .range(0, 20, 1, 1)
        .selectExpr("id", "id * 2 AS total", "named_struct('a', id, 'b', id) AS s", "id % 2 AS day")
        .write()
        .partitionBy("day")
        .parquet(path);
    PlanAssert plan =
        assertThatPlan(
            spark
                .read()
                .parquet(path)
                .filter("day = 1 AND id > 3 AND abs(total) > 1")
                .select("s.a"));

    plan.containsOperator("BatchScan")
        .scan("sales")
        .pushesFilterOn("id")
        .prunesPartitionsOn("day")
        .readsOnly("id", "total", "s.a");
    assertFails(() -> plan.scan("sales").pushesFilterOn("total"), "abs");
    assertFails(() -> plan.scan("sales").readsOnly("id", "total"), "s.a");
  }

  @Test
  void aStreamIsRefusedWithTheWayToCheckIt() {
    Dataset<Row> stream = spark.readStream().format("rate").load();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> planOf(stream))
        .withMessageContaining("assertThatPlans");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> assertThatFinalPlan(stream).hasNoShuffle())
        .withMessageContaining("streaming");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sizes.assume(stream, "1GB"))
        .withMessageContaining("stream");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void messagesStayShortForLargePlans() {
    String union =
        IntStream.range(0, 200)
            .mapToObj(i -> "SELECT DISTINCT id % 7 FROM range(" + (i + 2) + ")")
            .collect(joining(" UNION ALL "));
    String joins =
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    " JOIN (SELECT id % 9 AS k FROM range("
                        + (i + 9)
                        + ")) t"
                        + i
                        + " ON t"
                        + i
                        + ".k = id")
            .collect(joining());
    String columns =
        IntStream.range(0, 1000).mapToObj(i -> "c" + i + " INT").collect(joining(", "));
    spark.sql("CREATE TABLE wide (" + columns + ") USING parquet");

    assertFails(
        assertThatPlan(spark.sql(union))::hasNoShuffle, "the plan has 200", "<-- here", "more");
    assertFails(
        assertThatPlan(spark.sql("SELECT id FROM range(9)" + joins)).hasJoinCount(60)
            ::usesBroadcastHashJoin,
        "<-- here");
    assertThat(
            failureOf(
                () -> assertThatPlan(spark.table("wide")).scan("wide").readsOnly("c1"),
                "and 987 more"))
        .hasSizeLessThan(1500);
  }
}
