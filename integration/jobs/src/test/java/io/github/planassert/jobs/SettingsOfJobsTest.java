package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.suite;
import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.production;
import static io.github.planassert.jobs.Shop.stores;
import static io.github.planassert.jobs.Shop.withViews;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.acme.shop.Jobs;
import io.github.planassert.PlanAssertions;
import io.github.planassert.TableSize;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

class SettingsOfJobsTest extends OnOwnSpark {
  private static SparkSession withoutBroadcasts() {
    SparkSession spark = withViews();
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    return spark;
  }

  @Test
  void productionsThresholdCountsAndTheTestsDoesNot() {
    assertThat(
            guarded()
                .withSizes(production("100MB", "60MB"))
                .accept(test(() -> Jobs.lookUp(withoutBroadcasts()))))
        .contains("BroadcastHashJoin");
    assertThat(
            guarded()
                .withSizes(production("1MB", "60MB"))
                .accept(test(() -> Jobs.lookUp(withViews()))))
        .contains("SortMergeJoin");
  }

  @Test
  void theCodesSettingCountsEvenIfTheTestHasSetTheSame() {
    assertThat(
            guarded()
                .withSizes(production("100MB", "1MB"))
                .afterEdit(test(() -> Jobs.turnsBroadcastsOff(withoutBroadcasts()))))
        .singleElement()
        .asString()
        .contains("broadcast became sort-merge");
  }

  @Test
  void aSettingThatTheCodePutsBackIsTheTestsAgain() {
    assertThat(
            guarded()
                .withSizes(production("100MB", "1MB"))
                .accept(test(() -> Jobs.putsASettingBack(withoutBroadcasts()))))
        .contains("BroadcastHashJoin");
  }

  @Test
  void onePartitionIsAHazard() {
    assertThat(guarded().afterEdit(test(() -> Jobs.usesOnePartition(withViews()))))
        .singleElement()
        .asString()
        .contains("regression", "has 1 partition ");
  }

  @Test
  void theTestStillRunsWithItsOwnSettings() {
    guarded()
        .withSizes(production("100MB", "1MB"))
        .accept(
            test(
                () -> {
                  SparkSession spark = withoutBroadcasts();
                  Object before = spark.conf().getAll();
                  Jobs.lookUp(spark);
                  assertThat((Object) spark.conf().getAll()).isEqualTo(before);
                }));
  }

  @Test
  void aSizeLeavesASuiteItsOwnSpark() {
    Shop.stopSpark();
    Guarded guarded = guarded();
    assertThat(guarded.accept(suite(OnlySizes.class))).contains("BroadcastHashJoin");
    assertThat(guarded.baselines().get("asksForOurs"))
        .isEqualTo(guarded.baselines().get("makesItsOwn"));
  }

  @Tag("fixture")
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  @TableSize(table = "stores", size = "1MB")
  static class OnlySizes {
    @Test
    @Order(1)
    void makesItsOwn() throws Exception {
      try (SparkSession spark = withViews()) {
        assertThat(spark.sparkContext().getClass()).isEqualTo(SparkContext.class);
        Jobs.lookUp(spark);
        assertThatThrownBy(() -> PlanAssertions.planOf(spark.table("stores")))
            .hasMessageContaining("Add @SparkLocal");
      }
    }

    @Test
    @Order(2)
    void asksForOurs(SparkSession spark) {
      orders().createOrReplaceTempView("orders");
      stores().createOrReplaceTempView("stores");
      Jobs.lookUp(spark);
    }
  }
}
