package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.plan.JoinType.FULL_OUTER;
import static io.github.planassert.plan.JoinType.RIGHT_OUTER;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static io.github.planassert.testing.Verdicts.passes;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanAssert;
import io.github.planassert.ScanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Row;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Why blames only what is to blame, and a Try is offered only where it would work. */
class AdviceTest extends Shop {
  private static final String HIGHER_THRESHOLD = "autoBroadcastJoinThreshold=";
  private static final String HOLIDAYS = "orders o JOIN calendar d ON o.day = d.cal_day";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      customers u JOIN calendar ON segment = cal_day        | false
      customers u RIGHT JOIN calendar ON segment = cal_day  | true
      customers u JOIN customers v USING (cust_id)          | false
      customers v JOIN customers u USING (cust_id)          | true
      customers u JOIN orders ON cust_id = customer_id      | true
      customers u JOIN orders ON cust_id < customer_id      | true
      customers u JOIN calendar ON segment < cal_day        | false
      customers u LEFT JOIN calendar ON segment < cal_day   | false
      customers u RIGHT JOIN calendar ON segment < cal_day  | true
      customers u FULL JOIN calendar ON segment < cal_day   | false
      """)
  void aHigherThresholdIsAdvisedExactlyWhereItBroadcastsTheTable(String tables, boolean works) {
    String message = failureOf(() -> from(tables).broadcasts("u"));
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "1025MB");

    assertThat(message.contains(HIGHER_THRESHOLD + "1025MB")).as(message).isEqualTo(works);
    assertThat(passes(() -> from(tables).broadcasts("u"))).isEqualTo(works);
  }

  @Test
  @TableSize(table = "countries", size = "1MB")
  @SparkLocal(autoBroadcastJoinThreshold = "0")
  void aThresholdOfZeroIsNotOff() {
    assertSays(
        from(LOOKUP)::usesBroadcastHashJoin, "over the broadcast threshold of 0 B", "is off");
    assertFails(from(LOOKUP)::usesBroadcastHashJoin, HIGHER_THRESHOLD + "1025KB");
  }

  @Test
  void sidesThatBothFit() {
    String keyless = "countries %s JOIN calendar ON code < cal_day";

    assertFails(
        () -> from(keyless.formatted("LEFT")).broadcasts("countries"),
        "prefers the right side of a LEFT OUTER join");
    assertFails(() -> from(keyless.formatted("FULL")).broadcasts("calendar"), "builds the smaller");
    assertFails(() -> from(keyless.formatted("")).doesNotBroadcast("countries"), "no equality key");
    assertSays(
        () -> from(LOOKUP).doesNotBroadcast("countries"), "within the broadcast", "equality key");
    assertSays(() -> from(LARGE).broadcasts("u"), "over the broadcast", "does not shrink");
    assertFails(() -> from(HOLIDAYS).joinOn("day").hasHeadroom(512), HIGHER_THRESHOLD + "1024MB");
  }

  @Test
  void theJoinThatIsExplained() {
    String inner = "(SELECT * FROM " + LOOKUP + ") j JOIN customers ON customer_id = cust_id";

    assertSays(
        () -> from(inner).broadcasts("j"), "(orders, countries) is estimated", "Why: orders is");
    assertFails(
        () ->
            from(LOOKUP + " WHERE amount > (SELECT max(cal_day) FROM calendar)")
                .broadcasts("calendar"),
        "not a side of any join");
    assertSays(
        () -> from("(SELECT * FROM " + LARGE + ") j").broadcasts("u"),
        "BROADCAST(u)",
        "BROADCAST(j)");
  }

  @Test
  void hints() {
    String underUnion =
        "orders o JOIN (SELECT /*+ MERGE(countries) */ code FROM countries UNION ALL SELECT cust_id FROM customers) ON amount = code";
    assertSays(
        hinted("BROADCAST(d)", underUnion + " JOIN calendar d ON day = cal_day")::honorsAllHints,
        "reaches no join",
        "won");
    assertSays(
        hinted("MERGE(c)", LOOKUP)::usesBroadcastHashJoin,
        "MERGE hint on countries decides",
        "reaches no join");
    assertSays(
        hinted("BROADCAST(o)", LOOKUP.replace("JOIN", "LEFT JOIN"))::honorsAllHints,
        "can broadcast only its right side, and orders is on the left, so the hint on orders is ignored",
        "the BROADCAST hint on orders is ignored");
    assertFails(
        hinted("BROADCAST(o)", LOOKUP.replace("JOIN", "LEFT JOIN"))::honorsAllHints,
        "an INNER join");
    assertFails(from(LARGE).usesSortMergeJoin()::isChosenByHint, "but no hint decided it.");
    assertFails(hinted("MERGE(c)", LOOKUP).usesSortMergeJoin()::isChosenBySize, "but it is not.");
    assertFails(from(LARGE).usesSortMergeJoin()::handlesSkew, "but it splits no partition.");
  }

  @Test
  void aNarrowedOuterJoin() {
    PlanAssert plan = from(LARGE.replace("JOIN", "FULL JOIN") + " WHERE amount > 1");

    assertFails(
        () -> plan.joinOn("cust_id").hasJoinType(FULL_OUTER),
        "it is LEFT OUTER",
        "rejects the nulls");
    assertSays(
        () -> plan.joinOn("cust_id").hasJoinType(RIGHT_OUTER),
        "it is LEFT OUTER",
        "rejects the nulls");
  }

  @Test
  void workThatIsGone() {
    assertFails(
        from(LOOKUP + " WHERE 1 = 0")::usesBroadcastHashJoin,
        "found part of the query to be empty");
    assertSays(plan("SELECT 1")::usesBroadcastHashJoin, "no such join", "empty");
    assertSays(
        () -> from(HOLIDAYS + " WHERE kind = 'x'").hasScanCount(3),
        "it scans orders, calendar",
        "reuses");
  }

  @Test
  void dynamicPruning() {
    spark.sql("CREATE TEMP VIEW days AS SELECT * FROM VALUES 1, 2 AS t(picked)");

    assertFails(
        () ->
            hinted("BROADCAST(o)", HOLIDAYS + " WHERE kind = 'x'")
                .scan("o")
                .prunesDynamicallyOn("day"),
        "ends as true",
        "BROADCAST hint on orders decides");
    assertFails(
        () ->
            from("orders JOIN days ON day = picked WHERE picked = 1")
                .scan("orders")
                .prunesDynamicallyOn("day"),
        "evaluates filters on rows in memory");
    assertSays(
        () -> from(HOLIDAYS).scan("o").prunesDynamicallyOn("day"),
        "Try: a filter on calendar",
        "in memory");
    assertFails(
        () -> from(HOLIDAYS + " WHERE kind IS NULL").scan("o").prunesDynamicallyOn("day"),
        "the cause is not known");
  }

  @Test
  void columnsAndFilters() {
    String thirteen = IntStream.range(0, 13).mapToObj(i -> "c" + i + " INT").collect(joining(", "));
    spark.sql("CREATE TABLE wide (id INT, " + thirteen + ") USING parquet");
    spark.conf().set("spark.sql.optimizer.nestedSchemaPruning.enabled", false);
    ScanAssert filtered = plan("SELECT note FROM orders WHERE abs(amount) = 1").scan("orders");

    assertSays(() -> filtered.readsOnly("note"), "a filter needs amount", "nestedSchemaPruning");
    assertSays(() -> filtered.pushesFilterOn("note"), "no filter on note", "abs");
    assertFails(
        () ->
            assertThatPlan(
                    spark.table("orders").filter((FilterFunction<Row>) row -> true).select("note"))
                .scan("orders")
                .readsOnly("note"),
        "typed lambda");
    assertSays(
        () -> from("debits JOIN credits c ON paid = c.account").scan("debits").readsOnly("paid"),
        "computes with account",
        "a join needs");
    assertFails(() -> from("wide").scan("wide").readsOnly("id"), "c11 and more");
    assertSays(
        () -> from("wide").scan("wide").readsOnly("id", "c0"), "computes with c1,", "and more");
  }

  @Test
  void whatNeedsAShuffleOrASort() {
    String twoJoins =
        "(SELECT account, paid FROM debits JOIN refunds USING (account)) JOIN customers ON paid = cust_id";

    assertFails(
        plan("SELECT rank() OVER (PARTITION BY note ORDER BY day) FROM orders")::hasNoShuffle,
        "needed by the Window above it");
    assertFails(
        plan("SELECT amount + 1 FROM (SELECT * FROM orders ORDER BY note)")::hasNoShuffle,
        "needed by the Sort above it");
    assertSays(
        () -> plan("SELECT max(note) FROM orders GROUP BY day").doesNotContainOperator("Sort"),
        "for the SortAggregate above it",
        "over orders");
    assertSays(
        () ->
            plan("SELECT amount + 1 FROM (SELECT * FROM orders SORT BY note)")
                .doesNotContainOperator("Sort"),
        "over orders",
        "above it");
    assertSays(
        () -> from(LOOKUP).doesNotContainOperator("Filter"), "Filter over orders", "above it");
    assertSays(
        from(twoJoins).joinOn("paid")::hasNoShuffle, "shuffle by paid", "hashes differently");
  }

  @Test
  void bucketsThatTheOtherSideOutnumbers() {
    String tables =
        "debits JOIN (SELECT order_id, sum(amount) FROM orders GROUP BY 1) ON account = order_id";

    assertFails(from(tables).scan("debits")::usesBuckets, "into more than the 4 buckets of debits");
    spark.conf().set("spark.sql.shuffle.partitions", 4);
    from(tables).scan("debits").usesBuckets();
  }

  @Test
  void unknownTables() {
    spark.sql("CREATE TEMP VIEW lands AS SELECT * FROM countries");

    assertFails(
        () -> from("lands l").scan("land"),
        "its tables, views and aliases are countries, lands, l.",
        "one of those names");
    assertFails(() -> assertThatPlan(spark.range(3)).scan("range"), "aliases are range(id).");
    assertFails(
        () -> plan("SELECT 1").scan(spark.table("orders")), "reads no table", "the very Dataset");
    assertFails(
        () -> from(LARGE).broadcasts(spark.table("customers")), "a broadcast of customers,");
  }

  private static void assertSays(ThrowingCallable check, String right, String wrong) {
    assertThat(failureOf(check, right)).doesNotContain(wrong, "cannot tell");
  }
}
