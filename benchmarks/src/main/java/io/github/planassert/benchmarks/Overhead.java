package io.github.planassert.benchmarks;

import static io.github.planassert.PlanAssertions.assertThatPlan;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Plan;
import io.github.planassert.tpcds.inputs.TpcDsQueries;
import io.github.planassert.tpcds.inputs.TpcDsTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What the library adds to Spark's own planning, on the TPC-DS queries. */
@TestMethodOrder(MethodOrderer.MethodName.class)
@TpcDsTables
class Overhead {
  private static final List<Double> planning = new ArrayList<>();
  private static final List<Double> checking = new ArrayList<>();
  private static final List<Double> starts = new ArrayList<>();

  /** The first rounds warm the JVM and write the baselines; the last is reported. */
  @Test
  void checks(SparkSession spark) {
    IntStream.range(0, 3).forEach(round -> measure(spark));
  }

  private static void measure(SparkSession spark) {
    planning.clear();
    checking.clear();
    TpcDsQueries.all()
        .forEach(
            (name, sql) -> {
              List<Dataset<Row>> query = new ArrayList<>();
              planning.add(
                  Stopwatch.millis(
                      () -> {
                        query.add(spark.sql(sql));
                        Sessions.execution(query.get(0)).run("executedPlan");
                      }));
              checking.add(Stopwatch.millis(() -> check(Stopwatch.read(query.get(0)), name)));
            });
  }

  @RepeatedTest(300)
  void emptyTests(SparkSession spark) {
    Sessions.state(spark).run("analyzer");
    starts.add(System.nanoTime() / 1e6);
  }

  @AfterAll
  static void report() {
    double plan = Stopwatch.median(planning);
    double session =
        Stopwatch.median(
            IntStream.range(1, starts.size())
                .mapToObj(i -> starts.get(i) - starts.get(i - 1))
                .toList());
    double share =
        100
            * checking.stream().mapToDouble(Double::doubleValue).sum()
            / planning.stream().mapToDouble(Double::doubleValue).sum();
    System.out.printf(
        Locale.ROOT,
        "| work | median | share of Spark's planning |%n| --- | --- | --- |%n| Spark parses and plans a query | %.1f ms | |%n| reading it, ten checks, hazards and the baseline | %.1f ms | %.1f%% over all 103 |%n| a test's own session with 24 tables | %.1f ms | %.1f%% of the median |%n",
        plan,
        Stopwatch.median(checking),
        share,
        session,
        100 * session / plan);
  }

  private static void check(Plan plan, String name) {
    String table = plan.scans().get(0).table().fullName();
    assertThatPlan(plan)
        .hasJoinCount(plan.joins().size())
        .hasShuffleCount(plan.shuffles().size())
        .hasAtMostShuffles(99)
        .hasScanCount(plan.scans().size())
        .doesNotUse(JoinStrategy.SHUFFLED_HASH)
        .hasJoinCount(JoinStrategy.CARTESIAN_PRODUCT, 0)
        .hasNoBroadcastLargerThan("1GB")
        .honorsAllHints()
        .doesNotContainOperator("Coalesce")
        .hasNoHazardsExcept(Hazard.SINGLE_TASK)
        .matchesBaseline(name)
        .scan(table);
  }
}
