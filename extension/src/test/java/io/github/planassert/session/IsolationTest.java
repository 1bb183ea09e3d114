package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IsolationTest {
  private static final String CLASS_ORDER = "junit.jupiter.testclass.order.default";

  @ParameterizedTest
  @ValueSource(strings = {"1", "4"})
  void inRandomOrderBesideClassesThatManageSparkThemselves(String seed) {
    Map<String, String> random =
        Map.of(
            "junit.jupiter.testmethod.order.default",
            "org.junit.jupiter.api.MethodOrderer$Random",
            CLASS_ORDER,
            "org.junit.jupiter.api.ClassOrderer$Random",
            "junit.jupiter.execution.order.random.seed",
            seed);

    Runs.of(random, Vandals.class, OwnContext.class, StaticField.class, OwnSession.class)
        .assertAllPassed(11);
  }

  @RepeatedTest(2)
  void inParallelBesideAClassThatManagesSparkItself() {
    Runs.of(Runs.PARALLEL, Vandals.class, OwnSession.class, StaticField.class, Kryo.class)
        .assertAllPassed(12);
  }

  @Test
  void aSessionThatAnotherClassLeavesRunningStaysAlive() {
    try {
      Runs.of(
              Map.of(CLASS_ORDER, "org.junit.jupiter.api.ClassOrderer$ClassName"),
              LeavesSparkRunning.class,
              StaticField.class)
          .assertAllPassed(5);
      assertThat(Runs.of(Kryo.class).failures().values())
          .isNotEmpty()
          .allSatisfy(failure -> assertThat(failure).hasMessageContaining("left running"));
      assertThat(LeavesSparkRunning.spark.range(2).count()).isEqualTo(2);
    } finally {
      LeavesSparkRunning.spark.stop();
    }
  }

  /** Each test finds the class's fixtures whole, and then wrecks them all. */
  @Tag("fixture")
  @SparkLocal(setup = "scripts/numbers.sql")
  static class Vandals {
    @TempDir static Path outside;

    @BeforeAll
    static void makeFixtures(SparkSession spark) {
      spark.sql("CREATE DATABASE other");
      spark.sql(
          "CREATE TABLE other.kept USING parquet LOCATION '"
              + outside.toUri()
              + "kept' AS SELECT 1 AS id");
      spark.table("other.kept").createOrReplaceTempView("from_dataset");
      spark.sql("CREATE GLOBAL TEMP VIEW from_sql AS SELECT * FROM numbers");
      spark.sql("CACHE TABLE cached AS SELECT 5 AS id");
      spark.udf().register("answer", (UDF0<Integer>) () -> 42, DataTypes.IntegerType);
    }

    @RepeatedTest(5)
    void wrecks(SparkSession spark) throws IOException {
      assertThat(
              spark
                  .sql(
                      "SELECT (SELECT count(*) FROM global_temp.from_sql), (SELECT count(*) FROM from_dataset), answer()")
                  .first())
          .isEqualTo(RowFactory.create(4L, 1L, 42));
      assertThat(spark.catalog().tableExists("made")).isFalse();
      assertThat(spark.conf().get("spark.sql.shuffle.partitions")).isEqualTo("200");
      assertThatPlan(spark.table("cached")).readsFromCache();
      assertFails(assertThatPlan(spark.range(77))::readsFromCache);

      spark.sql("INSERT INTO from_dataset VALUES 2");
      assertThat(spark.table("from_dataset").count()).isEqualTo(2);
      spark.sql("ALTER TABLE numbers DROP PARTITION (odd = 1)");
      spark.sql("DROP TABLE numbers");
      spark.sql("CREATE TABLE made (id INT) USING parquet");
      spark.sql("DROP VIEW global_temp.from_sql");
      spark.udf().register("answer", (UDF0<Integer>) () -> 0, DataTypes.IntegerType);
      spark.catalog().clearCache();
      spark.range(77).cache();
      SparkSession.builder().config("spark.sql.shuffle.partitions", 1).getOrCreate().close();
      JavaSparkContext.fromSparkContext(spark.sparkContext()).close();
      SparkSession.clearActiveSession();
    }
  }

  @Tag("fixture")
  @SparkLocal
  static class StaticField {
    @SparkLocal.Session static SparkSession spark;

    @RepeatedTest(4)
    void holdsThisTestsSession(SparkSession own) {
      assertThat(own.range(9).count()).isEqualTo(9);
      assertThat(spark).isSameAs(own);
    }
  }

  @Tag("fixture")
  @SparkLocal(conf = "spark.serializer=org.apache.spark.serializer.KryoSerializer")
  static class Kryo {
    @RepeatedTest(2)
    void getsItsOwnContext(SparkSession spark) {
      assertThat(spark.range(9).count()).isEqualTo(9);
      assertThat(spark.sparkContext().getConf().get("spark.serializer")).endsWith("KryoSerializer");
    }
  }

  @Tag("fixture")
  static class OwnContext {
    @Test
    void startsAndStopsSpark() {
      JavaSparkContext context =
          new JavaSparkContext(
              new SparkConf()
                  .setMaster("local[1]")
                  .setAppName("own")
                  .set("spark.ui.enabled", "false"));
      assertThat(context.parallelize(List.of(1, 2)).count()).isEqualTo(2);
      context.stop();
      assertThat(context.sc().isStopped()).isTrue();
    }
  }

  @Tag("fixture")
  static class OwnSession {
    @Test
    void startsAndStopsSpark() {
      SparkSession spark = ownSession();
      assertThatPlan(spark.range(9).join(spark.range(3), "id")).usesBroadcastHashJoin();
      assertThat(spark.range(4).count()).isEqualTo(4);
      spark.stop();
    }
  }

  @Tag("fixture")
  static class LeavesSparkRunning {
    static SparkSession spark;

    @Test
    void starts() {
      keep(ownSession());
      assertThatPlans(spark, () -> spark.range(4).count()).hasSize(1);
      assertThatPlan(
              Sizes.assume(spark.range(9), "1TB").join(Sizes.assume(spark.range(3), "1GB"), "id"))
          .usesSortMergeJoin();
    }

    private static void keep(SparkSession session) {
      spark = session;
    }
  }

  private static SparkSession ownSession() {
    return SparkSession.builder()
        .master("local[1]")
        .config("spark.ui.enabled", false)
        .getOrCreate();
  }
}
