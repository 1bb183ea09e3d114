package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.line;
import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.stores;
import static io.github.planassert.jobs.Shop.withViews;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Jobs;
import com.acme.shop.Rdds;
import com.acme.shop.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;

class WholeJobsTest extends OnOwnSpark {
  @Test
  void aMethodReferenceIsTheTestsCallbackAsALambdaIs() {
    Function<Consumer<Dataset<Row>>, String> baseline =
        writer ->
            guarded()
                .accept(
                    test(
                        () -> {
                          newSession();
                          Jobs.store(orders(), writer);
                        }));

    assertThat(baseline.apply(Dataset::collectAsList))
        .isEqualTo(baseline.apply(rows -> rows.limit(9).count()))
        .doesNotContain("collect");
  }

  @Test
  void anRddThatTheTestHasPartitionedSparesTheCodeNoShuffle() {
    Function<UnaryOperator<JavaPairRDD<Integer, Integer>>, String> baseline =
        fixture ->
            guarded()
                .accept(
                    test(
                        () -> {
                          JavaRDD<Integer> numbers =
                              JavaSparkContext.fromSparkContext(newSession().sparkContext())
                                  .parallelize(List.of(1, 2), 2);
                          Rdds.byKey(
                              fixture.apply(numbers.keyBy(number -> number)),
                              fixture.apply(numbers.keyBy(number -> -number)));
                        }));

    assertThat(baseline.apply(pairs -> pairs.reduceByKey(Integer::sum)))
        .isEqualTo(baseline.apply(pairs -> pairs))
        .contains("RddShuffle join", "RddShuffle groupByKey", "RddShuffle reduceByKey");
  }

  private static JavaRDD<Integer> numbers(int partitions) {
    return JavaSparkContext.fromSparkContext(newSession().sparkContext())
        .parallelize(List.of(1, 2, 3), partitions);
  }

  private Dataset<Row> stream(int batches) {
    SparkSession spark = newSession();
    String path = newFolder() + "/incoming";
    spark
        .range(0, batches, 1, batches)
        .selectExpr("id", "current_timestamp() time")
        .write()
        .parquet(path);
    return spark
        .readStream()
        .schema("id BIGINT, time TIMESTAMP")
        .option("maxFilesPerTrigger", 1)
        .parquet(path);
  }

  @Test
  void eachLineCountsOnce() {
    Guarded guarded = guarded();
    assertThat(
            guarded.accept(
                test(
                    () -> {
                      newSession();
                      Jobs.metrics(orders(), 2);
                    })))
        .containsOnlyOnce("Query");
    assertThat(
            guarded.edited(
                "check",
                test(
                    () -> {
                      newSession();
                      Jobs.metrics(orders(), 1);
                    })))
        .singleElement()
        .asString()
        .contains(line("Jobs.java", "metrics") + ": new count (Jobs.metrics#1)");
  }

  @Test
  void aLoopInTheTestIsNoLoopInTheJob() {
    String once = guarded().accept(test(() -> Jobs.lookUp(withViews())));
    assertThat(
            guarded()
                .accept(
                    test(
                        () -> {
                          SparkSession spark = withViews();
                          for (int i = 0; i < 3; i++) {
                            Jobs.lookUp(spark);
                          }
                        })))
        .isEqualTo(once);
  }

  @Test
  void aCacheCountsWhenTheTestRunsTheActions() {
    Guarded guarded = guarded();
    assertThat(
            guarded.afterEdit(
                test(
                    () -> {
                      newSession();
                      List<Dataset<Row>> written = new ArrayList<>();
                      Jobs.store(orders(), written::add);
                      written.forEach(Dataset::collectAsList);
                    })))
        .singleElement()
        .asString()
        .contains("no longer reads from a cache");
    assertThat(guarded.baselines().get("run")).doesNotContain("hazards");
  }

  @Test
  void aCacheThatNothingReadsIsAHazardUnlessItIsHandedOn() {
    assertThat(
            guarded()
                .afterEdit(
                    test(
                        () -> {
                          newSession();
                          Jobs.cachesInVain(orders());
                        })))
        .singleElement()
        .asString()
        .contains("new hazard UNUSED_CACHE");
    assertThat(
            guarded()
                .accept(
                    test(
                        () -> {
                          newSession();
                          Jobs.cachesForItsWriter(orders(), rows -> {});
                        })))
        .contains("Query take")
        .doesNotContain("hazards");
  }

  @Test
  void whatTheTestDoesBetweenTwoJobsHidesNeither() {
    assertThat(
            guarded()
                .accept(
                    test(
                        () -> {
                          newSession();
                          Jobs.oneDay(Jobs.enrich(orders(), stores()).limit(2)).collectAsList();
                        })))
        .contains("BroadcastHashJoin", "Scan Jobs.oneDay#1")
        .doesNotContain("Limit");
  }

  @Test
  void aJobWithOnlyAContextIsGuarded() {
    Shop.stopSpark();
    assertThat(guarded().afterEdit(test(Rdds::onItsOwn)))
        .singleElement()
        .asString()
        .contains(
            line("Rdds.java", "groups")
                + ": reduceByKey became groupByKey, which shuffles every value");
    assertThat(System.getProperty("spark.extraListeners")).isNull();
  }

  @Test
  void ofAnRddOnlyTheCodesStepsShow() {
    String plain = guarded().accept(test(() -> Rdds.sorted(numbers(1)).collect()));
    assertThat(plain)
        .isEqualTo(
            """
        planassert baseline 3
        Query
          RddShuffle sortByKey
            RddShuffle reduceByKey
              Rdd input
        """);
    assertThat(
            guarded()
                .accept(
                    test(
                        () -> {
                          JavaPairRDD<Integer, Integer> result =
                              Rdds.sorted(numbers(3).repartition(4).cache()).cache();
                          result.keys().distinct().count();
                          result.first();
                        })))
        .isEqualTo(plain);
  }

  @Test
  void anRddsStatedPartitionsAndCachesCount() {
    assertThat(guarded().afterEdit(test(() -> Rdds.spread(numbers(2)).collect())))
        .singleElement()
        .asString()
        .contains("regression", "1 partition instead of 8", line("Rdds.java", "spreads"));
    assertThat(guarded().afterEdit(test(() -> Rdds.readsTwice(numbers(2)))))
        .singleElement()
        .asString()
        .contains("regression: ", "the cache of an RDD is gone");
  }

  @Test
  void aStreamKeepsItsWatermarksAndState() {
    Guarded guarded = guarded();
    assertThat(guarded.afterEdit(test(() -> Streams.deduplicate(stream(2)).awaitTermination())))
        .singleElement()
        .asString()
        .contains("regression", "no longer bounded", line("Streams.java", "unbounded"));
    assertThat(guarded.baselines().get("run"))
        .containsOnlyOnce("Query")
        .contains("watermarks [time] state [deduplicate: bounded]");
  }

  @Test
  void eachBatchIsAJobWithItsOwnLines() {
    Guarded guarded = guarded();
    String threeBatches =
        guarded.accept(test(() -> Streams.inBatches(stream(3), stores()).awaitTermination()));
    assertThat(threeBatches).containsOnlyOnce("SortMergeJoin").doesNotContain("hazards");
    DiscoverySelector oneBatch =
        test(() -> Streams.inBatches(stream(1), stores()).awaitTermination());
    assertThat(guarded.check(oneBatch)).isEmpty();
    assertThat(guarded.edited("check", oneBatch))
        .singleElement()
        .asString()
        .contains("new hazard RECOMPUTED", line("Streams.java", "counts") + ": new count");
  }
}
