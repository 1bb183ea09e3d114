package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.planOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;

@SettingsTest.Team
@SparkLocal(shufflePartitions = 4, configuredBy = SettingsTest.JobSettings.class)
class SettingsTest extends SettingsBase {
  @Retention(RetentionPolicy.RUNTIME)
  @SparkLocal(shufflePartitions = 5, adaptive = false)
  @TableSize(table = "a", size = "1GB")
  @TableSize(table = "b", size = "2GB")
  @interface Team {}

  static class JobSettings implements Consumer<SparkConf> {
    @Override
    public void accept(SparkConf conf) {
      conf.setMaster("yarn")
          .setAppName("job")
          .set("spark.sql.shuffle.partitions", "900")
          .set("spark.sql.session.timeZone", "Asia/Tokyo");
    }
  }

  @SparkLocal.Session private static SparkSession shared;
  @SparkLocal.Session private SparkSession field;

  private final SparkSession constructed;
  private SparkSession beforeEach;

  SettingsTest(SparkSession spark) {
    constructed = spark;
  }

  @BeforeAll
  static void classSession(SparkSession spark) {
    assertThat(shared).isSameAs(spark).isSameAs(SparkSession.active());
    spark.conf().set("spark.sql.files.minPartitionNum", 11);
  }

  @BeforeEach
  void remember(SparkSession spark) {
    beforeEach = spark;
  }

  @AfterAll
  static void classSessionAgain(SparkSession spark) {
    assertThat(shared).isSameAs(spark);
    assertThat(spark.range(3).count()).isEqualTo(3);
  }

  @Test
  void nearestAnnotationWinsForEachSetting(SparkSession spark) {
    assertThat(
            Stream.of(
                    "shuffle.partitions",
                    "adaptive.enabled",
                    "autoBroadcastJoinThreshold",
                    "cbo.enabled",
                    "session.timeZone",
                    "files.minPartitionNum")
                .map(key -> spark.conf().get("spark.sql." + key)))
        .containsExactly("4", "false", "1MB", "true", "Asia/Tokyo", "11");
    assertThat(spark.sparkContext().master()).isEqualTo("local[2]");
    assertThat(spark.sparkContext().uiWebUrl().isDefined()).isFalse();
  }

  @Test
  void oneSessionByEveryRoute(SparkSession spark) {
    assertThat(
            List.of(
                constructed,
                beforeEach,
                field,
                shared,
                assertTimeoutPreemptively(
                    Duration.ofMinutes(1),
                    () -> SparkSession.builder().master("local[9]").getOrCreate())))
        .containsOnly(spark);
  }

  @Test
  @SparkLocal(
      adaptive = true,
      adaptiveAutoBroadcastJoinThreshold = "7MB",
      conf = "spark.sql.files.minPartitionNum=12")
  @TableSize(table = "a", size = "3GB")
  void aMethodOverrides(SparkSession spark) {
    Plan plan = planOf(spark.range(1).as("a").join(spark.range(2).as("b"), "id"));

    assertThat(spark.conf().get("spark.sql.files.minPartitionNum")).isEqualTo("12");
    assertThat(plan.settings().adaptiveBroadcastThreshold()).isEqualTo(7 << 20);
    assertThat(plan.settings().has(PlannerSettings.Feature.ADAPTIVE)).isTrue();
    assertThat(plan.scans())
        .map(scan -> scan.size().toString())
        .containsExactly("3.0 GiB (declared)", "2.0 GiB (declared)");
  }

  @Nested
  @TestInstance(Lifecycle.PER_CLASS)
  @SparkLocal(shufflePartitions = 6, setup = "scripts/numbers.sql")
  class Inner {
    @BeforeAll
    void makeView(SparkSession spark) {
      spark.table("numbers").filter("odd = 1").createOrReplaceTempView("odd");
    }

    @Test
    void inheritsFromTheOuterClass(SparkSession spark) {
      assertThat(field).isSameAs(spark);
      assertThat(
              Stream.of("shuffle.partitions", "files.minPartitionNum", "files.maxPartitionBytes")
                  .map(key -> spark.conf().get("spark.sql." + key)))
          .containsExactly("6", "11", "7MB");
    }

    @Test
    @SparkLocal(conf = "spark.serializer=org.apache.spark.serializer.KryoSerializer")
    void aSettingThatNeedsANewContextGetsOneAndKeepsTheFixtures(SparkSession spark) {
      assertThat(spark.sparkContext().env().serializer().getClass().getSimpleName())
          .isEqualTo("KryoSerializer");
      assertThat(spark.table("odd").count()).isEqualTo(2);
      assertThat(
              spark
                  .createDataset(
                      List.of(java.sql.Date.valueOf("2020-02-02")),
                      Encoders.kryo(java.sql.Date.class))
                  .repartition(2)
                  .first())
          .hasToString("2020-02-02");
    }

    @RepeatedTest(2)
    void otherTestsGetTheOrdinaryContextBack(SparkSession spark) {
      assertThat(spark.sparkContext().env().serializer().getClass().getSimpleName())
          .isEqualTo("JavaSerializer");
      assertThat(spark.table("odd").count()).isEqualTo(2);
    }
  }

  @TestFactory
  Stream<DynamicTest> dynamicTestsShareTheirFactorysSession(SparkSession spark) {
    return Stream.of(
        dynamicTest("active", () -> assertThat(SparkSession.active()).isSameAs(spark)));
  }
}
