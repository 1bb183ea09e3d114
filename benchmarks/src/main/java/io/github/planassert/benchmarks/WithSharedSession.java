package io.github.planassert.benchmarks;

import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The workload on one hand-tuned session, with no isolation. */
abstract class WithSharedSession {
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.sql.shuffle.partitions", 2)
          .getOrCreate();

  static IntStream tests() {
    return IntStream.range(0, Workload.current().testsPerClass);
  }

  @ParameterizedTest
  @MethodSource("tests")
  void test(int unused) {
    Workload.current().runTest(SPARK, RowsInMemory::searchExplainText);
  }

  static class C0 extends WithSharedSession {}

  static class C1 extends WithSharedSession {}

  static class C2 extends WithSharedSession {}

  static class C3 extends WithSharedSession {}

  static class C4 extends WithSharedSession {}

  static class C5 extends WithSharedSession {}

  static class C6 extends WithSharedSession {}

  static class C7 extends WithSharedSession {}

  static class C8 extends WithSharedSession {}

  static class C9 extends WithSharedSession {}
}
