package io.github.planassert.benchmarks;

import com.holdenkarau.spark.testing.JavaDataFrameSuiteBase;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** The workload under spark-testing-base, whose Java support is for JUnit 4. */
@RunWith(Parameterized.class)
public class WithTestingBase extends JavaDataFrameSuiteBase {
  private static final long serialVersionUID = 1;

  @Parameterized.Parameter public int number;

  @Parameterized.Parameters
  public static List<Integer> tests() {
    return IntStream.range(0, Workload.current().testsPerClass).boxed().toList();
  }

  @Override
  public boolean enableHiveSupport() {
    return false;
  }

  @Test
  public void test() {
    Workload.current().runTest(spark(), RowsInMemory::searchExplainText);
  }
}
