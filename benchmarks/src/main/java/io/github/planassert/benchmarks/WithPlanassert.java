package io.github.planassert.benchmarks;

import static io.github.planassert.PlanAssertions.assertThatPlan;

import io.github.planassert.SparkLocal;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The workload under {@code @SparkLocal}, with Spark's default settings. */
@SparkLocal
abstract class WithPlanassert {
  static IntStream tests() {
    return IntStream.range(0, Workload.current().testsPerClass);
  }

  @ParameterizedTest
  @MethodSource("tests")
  void test(int unused, SparkSession spark) {
    Workload.current()
        .runTest(spark, query -> assertThatPlan(query).usesBroadcastHashJoin().buildsRight());
  }

  static class C0 extends WithPlanassert {}

  static class C1 extends WithPlanassert {}

  static class C2 extends WithPlanassert {}

  static class C3 extends WithPlanassert {}

  static class C4 extends WithPlanassert {}

  static class C5 extends WithPlanassert {}

  static class C6 extends WithPlanassert {}

  static class C7 extends WithPlanassert {}

  static class C8 extends WithPlanassert {}

  static class C9 extends WithPlanassert {}
}
