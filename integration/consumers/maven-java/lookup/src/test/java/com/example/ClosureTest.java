package com.example;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.SparkLocal;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@SparkLocal
class ClosureTest {
  /** Spark 3.5 needs a package of the JDK only to word this failure. */
  @Test
  void oneThatCannotBeSerializedFailsAsOnACluster(SparkSession spark) {
    Object local = new Object();

    assertThatThrownBy(() -> spark.range(3).javaRDD().map(id -> local.toString()).count())
        .hasMessage("Task not serializable")
        .hasStackTraceContaining("Serialization stack");
  }
}
