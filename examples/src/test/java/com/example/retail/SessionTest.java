package com.example.retail;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;

@SparkLocal(setup = "schema.sql", autoBroadcastJoinThreshold = "100MB")
class SessionTest {
  @SparkLocal.Session SparkSession spark;

  @BeforeAll
  static void addStores(SparkSession spark) {
    spark.sql("INSERT INTO stores VALUES (1, 'Harbour')");
  }

  @RepeatedTest(2)
  void seesTheFixtureAndNothingOfOtherTests() {
    spark.sql("INSERT INTO stores VALUES (2, 'Station')");

    assertThat(spark.table("stores").count()).isEqualTo(2);
  }
}
