package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlansAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.session.SqlScript;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Plan;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Each operator knows the line that asked for it. */
@SparkLocal(setup = "shop.sql", autoBroadcastJoinThreshold = "-1")
class PlacesTest {
  @Test
  void everyOperatorHasItsOwnLine(SparkSession spark) {
    int first = line() + 1;
    Dataset<Row> orders = spark.table("orders");
    Dataset<Row> countries = spark.table("countries");
    Dataset<Row> customers = spark.table("customers").distinct();
    Dataset<Row> located = orders.join(countries, expr("country_id = code"));
    Dataset<Row> all = located.join(customers, expr("customer_id = cust_id"));
    Dataset<Row> totals = all.filter("amount > 0").groupBy("label").sum("amount");
    Dataset<Row> ranked = totals.selectExpr("rank() OVER (ORDER BY label)");
    Plan plan = planOf(ranked.repartition(3));

    assertThat(linesOf(plan.scans(), first)).containsExactly(0, 1, 2);
    assertThat(linesOf(plan.joins(), first)).containsExactly(4, 3);
    assertThat(linesOf(plan.shuffles(), first)).containsExactly(7, 6, 5, 4, 3, 3, 4, 2);
    assertThat(linesOf(ofKind(plan, Operator.Kind.AGGREGATE), first)).containsExactly(5, 2);
    assertThat(linesOf(ofKind(plan, Operator.Kind.WINDOW), first)).containsExactly(6);
  }

  @Test
  void aTableThatIsReadTwiceHasTwoLines(SparkSession spark) {
    int first = line() + 1;
    Dataset<Row> one = spark.table("countries").select("code");
    Dataset<Row> other = spark.table("countries").select("code", "label");
    Plan plan = planOf(one.join(other, "code"));

    assertThat(linesOf(plan.scans(), first)).containsExactly(0, 1);
    assertFails(assertThatPlan(plan)::hasNoShuffle, "code at PlacesTest.java:" + (first + 2));
  }

  @Test
  void anActionHasItsLineWhateverTheJobCallsIt(SparkSession spark) {
    spark.sparkContext().setJobDescription("nightly");
    int line = line() + 1;
    PlansAssert plans = assertThatPlans(spark, () -> spark.range(3).count());

    assertFails(() -> plans.hasSize(2), "count at PlacesTest.java:" + line);
  }

  @Test
  void anSqlFileHasItsOwnLines(SparkSession spark) {
    String text =
        """
      SET spark.sql.shuffle.partitions = 3;
      -- The busiest countries.
      SELECT label, count(*)
      FROM orders
      JOIN countries ON country_id = code
      WHERE customer_id IN (
        SELECT cust_id FROM customers)
      GROUP BY label
      """;
    Plan plan = planOf(new SqlScript("queries/busy.sql", text).run(spark));

    assertThat(linesOf(plan.scans(), 0)).containsExactlyInAnyOrder(4, 5, 7);
    assertThat(linesOf(plan.joins(), 0)).containsExactlyInAnyOrder(5, 3);
    assertThat(plan.joins().get(0).location().orElseThrow().path()).isEqualTo("queries/busy.sql");
  }

  private static List<Operator> ofKind(Plan plan, Operator.Kind kind) {
    return plan.work(Operator.class).stream().filter(operator -> operator.kind() == kind).toList();
  }

  private static List<Integer> linesOf(List<? extends Node> nodes, int first) {
    return nodes.stream()
        .map(node -> node.location().map(place -> place.line() - first).orElse(-1))
        .toList();
  }

  private static int line() {
    return new Throwable().getStackTrace()[1].getLineNumber();
  }
}
