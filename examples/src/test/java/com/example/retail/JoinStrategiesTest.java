package com.example.retail;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.apache.spark.sql.functions.broadcast;

import io.github.planassert.SparkLocal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@SparkLocal(catalog = "production.json")
class JoinStrategiesTest {
  @SparkLocal.Session SparkSession spark;

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void aHintTurnsASortMergeJoinIntoABroadcast() {
    Dataset<Row> orders = spark.table("orders");
    Dataset<Row> countries = spark.table("countries");

    assertThatPlan(orders.join(countries, "country")).usesSortMergeJoin();
    assertThatPlan(orders.join(broadcast(countries), "country"))
        .usesBroadcastHashJoin()
        .builds(countries)
        .isChosenByHint();
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "60MB")
  void aTableAtTheThresholdIsBroadcast() {
    assertThatPlan(ordersWithStores()).hasNoShuffle().usesBroadcastHashJoin().isChosenBySize();
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "59MB")
  void aTableOverTheThresholdIsShuffled() {
    assertThatPlan(ordersWithStores()).hasShuffleCount(2).doesNotBroadcast("stores");
  }

  @Test
  void anOuterJoinBuildsOnlyTheSideThatItMayDropRowsOf() {
    Dataset<Row> stores = broadcast(spark.table("stores").as("a"));
    Dataset<Row> others = broadcast(spark.table("stores").as("b"));

    assertThatPlan(stores.join(others, "store_id", "left")).usesBroadcastHashJoin().buildsRight();
    assertThatPlan(stores.join(others, "store_id", "right")).usesBroadcastHashJoin().buildsLeft();
    assertThatPlan(stores.join(others, "store_id", "full")).usesSortMergeJoin();
  }

  private Dataset<Row> ordersWithStores() {
    return spark.table("orders").join(spark.table("stores"), "store_id");
  }
}
