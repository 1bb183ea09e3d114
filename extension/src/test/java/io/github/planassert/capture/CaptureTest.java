package io.github.planassert.capture;

import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.plan.JoinStrategy.BROADCAST_HASH;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.plan.JoinType.INNER;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.PlanAssert;
import io.github.planassert.PlansAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Node;
import io.github.planassert.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SparkLocal
class CaptureTest {
  @SparkLocal.Session SparkSession spark;
  @TempDir Path folder;

  @BeforeAll
  static void createTables(SparkSession spark) {
    spark.sql(
        "CREATE TABLE facts USING parquet AS SELECT id, id % 3 AS k FROM range(0, 300, 1, 1)");
    spark.sql(
        "CREATE TABLE names USING parquet AS SELECT id AS k, string(id) AS name FROM range(0, 3, 1, 1)");
  }

  @Test
  void eachUserActionIsOnePlanOnEverySpark() throws IOException {
    Path csv = Files.writeString(folder.resolve("rates.csv"), "k,rate\n1,2\n");
    Path json = Files.writeString(folder.resolve("notes.json"), "{\"k\": 1}\n");

    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              Dataset<Row> joined = joined();
              joined.createOrReplaceTempView("joined");
              joined.count();
              spark
                  .read()
                  .option("header", true)
                  .option("inferSchema", true)
                  .csv(csv.toString())
                  .collectAsList();
              spark.read().json(json.toString()).foreach((ForeachFunction<Row>) row -> {});
              joined.write().parquet(folder.resolve("out/joined").toString());
              joined.write().saveAsTable("saved");
              joined.write().mode("overwrite").saveAsTable("saved");
              spark
                  .sql("CREATE TABLE selected USING parquet AS SELECT DISTINCT k FROM facts")
                  .collectAsList();
              spark.sql("INSERT INTO selected SELECT k FROM names").show(0);
              spark.sql("ANALYZE TABLE saved COMPUTE STATISTICS");
              spark.sql("SHOW TABLES").collectAsList();
              spark.sql("DROP TABLE saved");
              assertThatThrownBy(() -> spark.sql("SELECT nonsense FROM facts"))
                  .hasMessageContaining("nonsense");
              spark.table("names").javaRDD().count();
            });

    assertThat(failureOf(() -> plans.hasSize(1)).lines().filter(line -> line.startsWith("  ")))
        .map(line -> line.replaceFirst(", from \\w+ at CaptureTest.java:\\d+$", ""))
        .containsExactly(
            "  0: reads facts, names (1 join, 1 shuffle)",
            "  1: reads rates.csv (0 joins, 0 shuffles)",
            "  2: reads notes.json (0 joins, 0 shuffles)",
            "  3: writes joined, reads facts, names (1 join, 0 shuffles)",
            "  4: writes saved, reads facts, names (1 join, 0 shuffles)",
            "  5: writes saved, reads facts, names (1 join, 0 shuffles)",
            "  6: writes selected, reads facts (0 joins, 1 shuffle)",
            "  7: writes selected, reads names (0 joins, 0 shuffles)");
    plans.hasSize(8).withJoins().hasSize(4).allSatisfy(plan -> plan.broadcasts("names"));
    plans.writingTo("out/joined").single().hasNoShuffle();
    plans.writingTo("default.selected").reading("names").single().hasNoShuffle();
    plans.reading(spark.table("facts")).hasSize(5).last().shufflesOn("k");
    plans.filteredOn(plan -> plan.shuffles().size() == 1).hasSize(2).plan(0).hasJoinCount(1);
    assertFails(plans::single, "1 plan, but found 8");
    assertFails(() -> plans.plan(8), "0 to 7");
    assertFails(() -> plans.reading("nams"), "reads nams, but there is none", "reads facts, names");
    assertFails(() -> plans.writingTo("facts"), "writes to facts");
    assertFails(() -> plans.reading("rates.csv").withJoins(), "with a join");
    assertFails(() -> plans.filteredOn(plan -> false), "predicate");
    assertFails(
        () -> plans.as("job").writingTo("selected").allSatisfy(PlanAssert::hasNoShuffle),
        "[job, plan 0 of 0 to 1: writes selected",
        "no shuffle");
    assertFails(() -> plans.last().hasShuffleCount(1));
  }

  @Test
  @SparkLocal(
      autoBroadcastJoinThreshold = "-1",
      adaptiveAutoBroadcastJoinThreshold = "1MB",
      shufflePartitions = 2)
  void showsTheInitialPlanUnderTheSettingsOfItsTime() {
    spark.sql("CREATE TABLE parts USING parquet PARTITIONED BY (k) AS SELECT * FROM facts");
    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              spark
                  .sql("SELECT * FROM parts JOIN names USING (k) WHERE name = '1'")
                  .collectAsList();
              spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "1GB");
            });

    plans.single().usesSortMergeJoin().and().scan("parts").doesNotPruneDynamically();
    plans.finalPlans().single().usesBroadcastHashJoin();
    assertFails(plans.single()::usesBroadcastHashJoin, "threshold is off");
    assertFails(plans.finalPlans().single()::usesSortMergeJoin, "adaptive execution changed it");
  }

  @Test
  void seesOtherThreadsAndSessionsButNothingBeforeOrAfter() throws Exception {
    ExecutorService olderPool = Executors.newSingleThreadExecutor();
    olderPool.submit(() -> spark.range(1).count()).get();

    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              Thread thread = new Thread(() -> SparkSession.active().table("facts").count());
              thread.start();
              thread.join();
              olderPool.submit(() -> spark.table("names").count()).get();
              spark.newSession().range(5).count();
            });
    olderPool.shutdown();
    spark.range(2).count();

    plans.hasSize(3).reading("names").hasSize(1);
  }

  private static final ExecutorService OUTLIVING_POOL = Executors.newSingleThreadExecutor();

  @Tag("fixture")
  @SparkLocal
  static class StartsThePool {
    @Test
    void starts(SparkSession spark) throws Exception {
      assertThat(OUTLIVING_POOL.submit(SparkSession::active).get()).isSameAs(spark);
    }
  }

  @Test
  void aQueryOnAnEarlierTestsSessionIsNoVerdict() {
    Runs.of(StartsThePool.class).assertAllPassed(1);

    assertCannotTell(
        () ->
            assertThatPlans(
                spark,
                () -> {
                  spark.range(1).count();
                  OUTLIVING_POOL
                      .submit(() -> SparkSession.builder().getOrCreate().range(2).count())
                      .get();
                }),
        "session of an earlier test");
    OUTLIVING_POOL.shutdown();
  }

  @Test
  void whatTheBlockThrowsPassesUnchanged() {
    IOException checked = new IOException("from the job");

    assertThatThrownBy(
            () ->
                assertThatPlans(
                    spark,
                    () -> {
                      throw checked;
                    }))
        .isSameAs(checked);
    assertThat(spark.sparkContext().getJobTags().size()).isZero();
  }

  @Test
  void theActionThatFillsACacheDoesItsWork() {
    Dataset<Row> cached =
        spark.table("facts").cache().join(spark.table("names").hint("merge"), "k").cache();

    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              cached.collectAsList();
              cached.select("name").collectAsList();
            });

    plans
        .hasSize(2)
        .plan(0)
        .readsFromCache()
        .hasShuffleCount(2)
        .hasScanCount(2)
        .join("facts", "names")
        .uses(SORT_MERGE);
    plans.last().readsFromCache().hasNoShuffle().hasScanCount(0);
    assertThatPlans(spark, cached::collectAsList).single().hasJoinCount(0);
  }

  @Test
  void anEmptyCaptureFails() {
    assertFails(
        () -> assertThatPlans(spark, () -> joined().createOrReplaceTempView("lazy")),
        "ran no query");
  }

  @Test
  void workThroughTheRddApiIsNotRuledOut() {
    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              spark.table("facts").distinct().javaRDD().count();
              spark.table("names").write().saveAsTable("copy");
            });

    assertCannotTell(() -> plans.allSatisfy(PlanAssert::hasNoShuffle), "RDD API");
    plans.writingTo("copy").single().hasNoShuffle();
    assertCannotTell(() -> assertThatPlans(spark, () -> joined().javaRDD().count()), "RDD API");
  }

  @Test
  @SparkLocal(conf = "spark.scheduler.listenerbus.eventqueue.capacity=1")
  void eventsThatSparkDropsAreSeenAllTheSame() {
    assertThatPlans(spark, () -> spark.range(0, 999, 1, 200).count()).single().hasShuffleCount(1);
  }

  @Test
  void aJobOnRddsHasAPlanOfItsShuffles() {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    JavaPairRDD<Integer, Integer> pairs =
        context.parallelize(List.of(1, 2, 3), 3).keyBy(number -> number);

    PlanAssert plan =
        assertThatPlans(spark, () -> pairs.groupByKey(8).cache().sortByKey().take(3)).single();

    plan.hasShuffleCount(2);
    assertCannotTell(plan::hasNoHazards, "RDDs");
    assertThat(plan.actual().shuffles())
        .map(
            shuffle ->
                shuffle.operator()
                    + " "
                    + shuffle.partitions()
                    + " "
                    + shuffle.location().orElseThrow().file())
        .containsExactly("sortByKey -1 CaptureTest.java", "groupByKey 8 CaptureTest.java");
    assertThat(plan.actual().nodes()).map(Node::operator).contains("cache");
  }

  @Test
  void toLocalIteratorIsNoRddWork() {
    assertThatPlans(
            spark,
            () -> spark.table("facts").distinct().toLocalIterator().forEachRemaining(row -> {}))
        .single()
        .hasShuffleCount(1);
  }

  private static final CountDownLatch TASK_STARTED = new CountDownLatch(1);
  private static final CountDownLatch TASK_MAY_END = new CountDownLatch(1);

  @Test
  void aQueryThatIsStillRunningIsNoVerdict() throws InterruptedException {
    AtomicReference<Thread> straggler = new AtomicReference<>();

    assertCannotTell(
        () ->
            assertThatPlans(
                spark,
                () -> {
                  spark.range(1).count();
                  straggler.set(
                      new Thread(
                          () ->
                              spark
                                  .range(1)
                                  .foreach(
                                      (ForeachFunction<Long>)
                                          id -> {
                                            TASK_STARTED.countDown();
                                            TASK_MAY_END.await();
                                          })));
                  straggler.get().start();
                  TASK_STARTED.await();
                }),
        "still running");

    TASK_MAY_END.countDown();
    straggler.get().join();
  }

  @Test
  @TableSize(table = "names", size = "1MB")
  @TableSize(table = "in/events", size = "5GB")
  void aStreamStaticJoinUnderForeachBatch() {
    String events = folder.resolve("in/events").toString();
    spark.table("facts").write().parquet(events);

    PlansAssert plans =
        assertThatPlans(
            spark,
            () -> {
              StreamingQuery stream =
                  spark
                      .readStream()
                      .schema("id BIGINT, k BIGINT")
                      .parquet(events)
                      .filter("id > 1")
                      .writeStream()
                      .trigger(Trigger.AvailableNow())
                      .foreachBatch(
                          (VoidFunction2<Dataset<Row>, Long>)
                              (batch, id) ->
                                  batch
                                      .join(batch.sparkSession().table("names"), "k")
                                      .write()
                                      .mode("append")
                                      .saveAsTable("enriched"))
                      .start();
              stream.awaitTermination();
            });

    plans.hasSize(2).plan(0).scan("in/events").pushesFilterOn("id");
    plans
        .writingTo("enriched")
        .single()
        .hasNoShuffle()
        .join("events", "names")
        .uses(BROADCAST_HASH)
        .builds("names");
    assertFails(() -> plans.last().broadcasts("events"), "(declared), over");
  }

  @Test
  @SparkLocal(shufflePartitions = 1)
  void microBatchesAreWritesAndStreamJoinsAreOther() {
    String events = folder.resolve("events").toString();
    spark.table("names").write().parquet(events);
    Dataset<Row> stream = spark.readStream().schema("k BIGINT").parquet(events);

    PlansAssert plans =
        assertThatPlans(
            spark,
            () ->
                stream
                    .join(stream.as("again"), "k")
                    .writeStream()
                    .trigger(Trigger.AvailableNow())
                    .option("checkpointLocation", folder.resolve("checkpoint").toString())
                    .start(folder.resolve("out").toString())
                    .awaitTermination());

    plans
        .writingTo("out")
        .single()
        .hasJoinCount(JoinStrategy.OTHER, 1)
        .joinOn("k")
        .hasJoinType(INNER);
  }

  private Dataset<Row> joined() {
    return spark.table("facts").join(spark.table("names"), "k");
  }
}
