package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.plan.JoinStrategy.BROADCAST_HASH;
import static io.github.planassert.plan.JoinStrategy.CARTESIAN_PRODUCT;
import static io.github.planassert.plan.JoinStrategy.SHUFFLED_HASH;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.plan.JoinType.CROSS;
import static io.github.planassert.plan.JoinType.INNER;
import static io.github.planassert.plan.JoinType.LEFT_OUTER;
import static io.github.planassert.plan.JoinType.LEFT_SEMI;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.failureOf;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.planassert.PlanAssert;
import io.github.planassert.SparkLocal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class JoinChecksTest extends Shop {
  @Test
  void failureHasExpectationTreeWhyAndTry() {
    PlanAssert plan =
        hinted("BROADCAST(c)", "calendar FULL JOIN countries c ON cal_day = int(code)");

    assertThat(failureOf(plan::usesBroadcastHashJoin))
        .isEqualTo(
            """
        Expecting a broadcast hash join, but the plan has none.

          SortMergeJoin FULL OUTER on calendar.cal_day = cast(code as int) at Shop.java:20   <-- here
          :- Shuffle by cal_day
          :  +- Scan calendar [cal_day, kind]            2.0 MiB (declared)
          +- Shuffle by cast(code as int)
             +- Scan countries [code, old_code, label]   40.0 KiB (declared)

        Why: a FULL OUTER join has no side that a broadcast hash join can build, so the hint on countries is ignored.
        Try: an INNER or LEFT OUTER join, if the unmatched rows of countries are not needed.\
        """);
  }

  @Test
  void selectsEachStrategy() {
    from(LOOKUP).usesBroadcastHashJoin().uses(BROADCAST_HASH);
    from(LARGE).usesSortMergeJoin();
    hinted("SHUFFLE_HASH(u)", LARGE).usesShuffledHashJoin().buildsRight().isChosenByHint();
    from("orders o JOIN countries c ON o.amount > c.code")
        .usesBroadcastNestedLoopJoin()
        .isChosenBySize();
    from("orders CROSS JOIN customers").usesCartesianProduct().hasJoinType(CROSS);

    assertFails(
        from(LARGE)::usesBroadcastHashJoin,
        "customers is estimated at 1.0 GiB (declared), over the broadcast threshold of 10.0 MiB",
        "autoBroadcastJoinThreshold=1025MB",
        "BROADCAST(u)");
    assertFails(
        from(LOOKUP)::usesSortMergeJoin,
        "40.0 KiB (declared), within the broadcast threshold",
        "MERGE(c)");
    assertFails(from(LARGE)::usesShuffledHashJoin, "prefers a sort-merge join", "SHUFFLE_HASH(u)");
    assertFails(from(LOOKUP)::usesBroadcastNestedLoopJoin, "has an equality key");
    assertFails(from(LOOKUP)::usesCartesianProduct, "SHUFFLE_REPLICATE_NL(c)");
    assertFails(
        from("orders LEFT JOIN countries ON country_id = code")::usesCartesianProduct,
        "only an INNER or CROSS join",
        "LEFT OUTER");
    assertFails(
        from("orders CROSS JOIN customers")::usesBroadcastNestedLoopJoin,
        "over the broadcast threshold");
    assertFails(from("orders CROSS JOIN customers")::usesSortMergeJoin, "has no condition");
    assertFails(
        from("orders JOIN countries ON amount > code")::usesSortMergeJoin,
        "(amount > code) gives no equality key",
        "with AND");
    assertFails(
        from("orders JOIN countries ON country_id = code OR country_id = old_code")
            ::usesBroadcastHashJoin,
        "one join for each alternative");
    assertFails(
        () -> from(LOOKUP).join("o", "c").uses(SORT_MERGE),
        "to be a sort-merge join, but it is a broadcast hash join",
        "MERGE(c)");
    assertFails(from("orders")::usesSortMergeJoin, "the query has no such join");
  }

  @Test
  void whatFollowsMustHoldForEveryMatch() {
    PlanAssert plan =
        from(
            "calendar d JOIN orders o ON d.cal_day = o.day JOIN countries c ON o.country_id = c.code");

    plan.join("orders", "countries").buildsRight().and().join("o", "d").buildsLeft();
    assertFails(
        () -> plan.usesBroadcastHashJoin().buildsRight(),
        "calendar with orders",
        "builds calendar on the left");
    assertFails(
        () -> plan.usesBroadcastHashJoin().builds("countries"), "countries is neither side");
    assertFails(
        () -> plan.usesBroadcastHashJoin().hasJoinType(LEFT_SEMI),
        "2 of the 2 selected joins fail");
  }

  @Test
  void buildSides() {
    from(LOOKUP).join("c", "o").buildsRight().builds("countries").builds("c");

    assertFails(
        () -> from(LOOKUP).join("o", "c").buildsLeft(),
        "builds countries on the right",
        "a broadcast fails at 1.0 GiB");
    assertFails(() -> from(LOOKUP).join("o", "c").builds("orders"), "2.0 TiB (declared), over");
    assertFails(
        () -> from(LARGE).join("o", "u").buildsRight(), "a sort-merge join builds neither side");
    assertFails(
        () -> from("countries LEFT JOIN orders ON country_id = code").broadcasts("countries"),
        "LEFT OUTER join can broadcast only its right side, and countries is on the left",
        "an INNER join");
    assertFails(
        () -> from("countries LEFT SEMI JOIN orders ON country_id = code").broadcasts("countries"),
        "making orders small enough");
    assertFails(
        () -> hinted("SHUFFLE_HASH(u)", LARGE).join("o", "u").buildsLeft(), "SHUFFLE_HASH(o)");
    assertFails(
        () ->
            hinted("SHUFFLE_HASH(u)", LARGE.replace("JOIN", "SEMI JOIN"))
                .join("o", "u")
                .buildsLeft(),
        "can build only its right side");
    assertFails(
        () -> from("countries JOIN calendar ON code = cal_day").broadcasts("calendar"),
        "builds the smaller",
        "countries on the left");
  }

  @Test
  void keysFollowRenamesAndQualifiers() {
    PlanAssert plan =
        from(
            "(SELECT country_id AS land, day FROM orders) o JOIN countries c ON land = code AND day = old_code AND label > day");

    plan.joinOn("land").hasKeys("country_id", "orders.country_id", "o.land", "C.CODE", "day");
    assertFails(
        () -> plan.joinOn("land").hasKeys("code", "label"),
        "its keys are orders.country_id",
        "only an equality");
    assertFails(() -> plan.joinOn("land").hasKeys("countries.country_id"));
    assertFails(() -> plan.joinOn("code", "nonsense"), "its joins are on [orders.country_id");
    assertFails(
        () -> from("orders JOIN countries ON amount > code").joinOn("amount").hasKeys("amount"),
        "it has none",
        "no equality key");
  }

  @Test
  void joinTypeIsThatAfterOptimizing() {
    String outer = "orders LEFT JOIN countries ON country_id = code";

    from(outer).joinOn("code").hasJoinType(LEFT_OUTER);
    assertFails(
        () -> from(outer + " WHERE label = 'x'").joinOn("code").hasJoinType(LEFT_OUTER),
        "it is INNER",
        "rejects the nulls");
    assertFails(
        () -> from(outer).joinOn("code").hasJoinType(INNER), "directly or through a subquery");
  }

  @Test
  void whatDecided() {
    hinted("BROADCAST(c)", LOOKUP).usesBroadcastHashJoin().isChosenByHint();
    from(LARGE).usesSortMergeJoin().isChosenBySize();

    assertFails(() -> from(LARGE).usesSortMergeJoin().isChosenByHint(), "MERGE(u)");
    assertFails(
        () -> hinted("MERGE(c)", LOOKUP).usesSortMergeJoin().isChosenBySize(),
        "the MERGE hint on countries decides",
        "removing the hint");
    assertFails(
        () ->
            from("orders LEFT JOIN customers ON amount > cust_id")
                .usesBroadcastNestedLoopJoin()
                .isChosenBySize(),
        "only a nested loop can run this LEFT OUTER join",
        "no equality key");
    assertFails(
        () ->
            from("orders WHERE (country_id, amount) NOT IN (SELECT cust_id, bigint(segment) FROM customers)")
                .usesBroadcastNestedLoopJoin()
                .isChosenBySize(),
        "NOT IN must know");
  }

  @Test
  @SparkLocal(conf = "spark.driver.maxResultSize=0")
  void headroom() {
    PlanAssert bySize = from("orders JOIN calendar ON day = cal_day");
    PlanAssert byHint = hinted("BROADCAST(u)", LARGE);

    bySize.usesBroadcastHashJoin().hasHeadroom(1).hasHeadroom(5);
    byHint.usesBroadcastHashJoin().hasHeadroom(7.5);
    assertFails(
        () -> bySize.usesBroadcastHashJoin().hasHeadroom(5.5),
        "room for 5.00 times",
        "threshold is 10.0 MiB",
        "autoBroadcastJoinThreshold=11MB");
    assertFails(() -> bySize.usesBroadcastHashJoin().hasHeadroom(5000), "reading fewer columns");
    assertFails(
        () -> byHint.usesBroadcastHashJoin().hasHeadroom(9),
        "a broadcast fails at 8.0 GiB",
        "reading fewer columns");
    assertFails(
        () -> from(LARGE).usesSortMergeJoin().hasHeadroom(1),
        "no broadcast even now",
        "over the broadcast threshold");
    for (double factor : new double[] {0.5, Double.NaN, Double.POSITIVE_INFINITY}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> bySize.usesBroadcastHashJoin().hasHeadroom(factor));
    }
  }

  @Test
  void countsAndExclusions() {
    PlanAssert plan = from(LARGE + " JOIN countries c ON o.country_id = c.code");

    plan.hasJoinCount(2)
        .hasJoinCount(SORT_MERGE, 1)
        .hasJoinCount(SHUFFLED_HASH, 0)
        .doesNotUse(CARTESIAN_PRODUCT, SHUFFLED_HASH);
    assertFails(() -> plan.hasJoinCount(1), "the plan has 2", "orders with customers (INNER)");
    assertFails(() -> plan.hasJoinCount(3), "no such join");
    assertFails(
        () -> plan.hasJoinCount(BROADCAST_HASH, 2), "the plan has 1", "customers is estimated");
    assertFails(() -> plan.hasJoinCount(BROADCAST_HASH, 0), "within the broadcast threshold");
    assertFails(
        () -> plan.doesNotUse(SHUFFLED_HASH, SORT_MERGE),
        "orders with customers",
        "over the broadcast threshold");
    assertFails(() -> plan.doesNotUse(BROADCAST_HASH), "MERGE(c)");
    assertFails(
        () -> from("orders WHERE day IN (SELECT cal_day FROM calendar)").hasJoinCount(0),
        "run as joins too");
    assertFails(
        plan("SELECT DISTINCT o.note FROM orders o LEFT JOIN countries ON country_id = code")
            ::usesBroadcastHashJoin,
        "the optimizer removed the join");
  }

  @Test
  void broadcasts() {
    from(LOOKUP)
        .broadcasts("countries")
        .doesNotBroadcast("orders")
        .hasNoBroadcastLargerThan("40KB");

    assertFails(
        () -> from(LOOKUP).hasNoBroadcastLargerThan("39 kb"), "countries at 40.0 KiB (declared)");
    assertFails(
        () -> from(LOOKUP).doesNotBroadcast("c"), "the plan broadcasts countries", "MERGE(c)");
    assertFails(() -> from("orders").broadcasts("orders"), "not a side of any join");
    assertFails(
        () ->
            from("customers u JOIN calendar ON segment = cal_day JOIN orders ON customer_id = cust_id")
                .join("u", "orders")
                .builds("u"),
        "product of its sides");
    assertFails(
        () -> from(LARGE + " WHERE segment = 1").broadcasts("u"), "does not shrink the estimate");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> from(LOOKUP).hasNoBroadcastLargerThan("big"))
        .withMessageContaining("40KB");
  }

  @Test
  void hints() {
    from(LOOKUP).honorsAllHints();
    hinted("BROADCAST(c), REPARTITION(3)", LOOKUP).honorsAllHints();
    hinted("MERGE(o, c)", LOOKUP).honorsAllHints();
    plan("SELECT * FROM orders WHERE day IN (SELECT /*+ BROADCAST(calendar) */ cal_day FROM calendar)")
        .honorsAllHints();

    assertFails(
        hinted("BROADCAST(countries)", LOOKUP)::honorsAllHints,
        "BROADCAST(countries) names no table",
        "alias if it has one (o, c)");
    assertFails(hinted("BRODCAST(c)", LOOKUP)::honorsAllHints, "no hint called BRODCAST");
    assertFails(
        hinted("BROADCAST(c), MERGE(o)", LOOKUP)::honorsAllHints,
        "MERGE hint on orders is ignored",
        "wins over the MERGE hint");
    assertFails(
        hinted("MERGE(c), BROADCAST(c)", LOOKUP)::honorsAllHints,
        "BROADCAST(c)",
        "MERGE hint on the same side won");
    assertFails(
        assertThatPlan(
                spark
                    .table("orders")
                    .join(
                        broadcast(spark.table("countries")).hint("merge"),
                        expr("country_id = code")))
            ::honorsAllHints,
        "BROADCAST(countries)",
        "MERGE hint on the same side won");
    assertFails(
        hinted("BROADCAST(o, c)", LOOKUP)::honorsAllHints, "BROADCAST(orders)", "on both sides");
    assertFails(hinted("BROADCAST(orders)", "orders")::honorsAllHints, "reaches no join");
    assertFails(
        hinted("MERGE(c)", "orders JOIN countries c ON amount > code")::honorsAllHints,
        "no equality key");
    assertFails(
        hinted("SHUFFLE_HASH(o)", LARGE.replace("JOIN", "SEMI JOIN"))::honorsAllHints,
        "moving the hint to customers");
    assertFails(
        hinted("SHUFFLE_REPLICATE_NL(u)", LARGE.replace("JOIN", "LEFT JOIN"))::honorsAllHints,
        "only an INNER or CROSS");
    assertFails(
        hinted("BROADCAST(o)", LARGE.replace("JOIN", "LEFT JOIN"))::usesBroadcastHashJoin,
        "so the hint on orders is ignored",
        "customers is estimated");
    assertFails(
        hinted("MERGE(o)", LOOKUP)::usesBroadcastHashJoin,
        "replacing this join's hints with /*+ BROADCAST(c) */ or functions.broadcast(...)");
    assertFails(
        from(LOOKUP)::usesSortMergeJoin, "Try: the hint /*+ MERGE(c) */ or .hint(\"merge\")");
    assertFails(
        hinted("BROADCAST(custmers)", LARGE)::usesBroadcastHashJoin, "custmers) names no table");
  }

  @Test
  void droppedHintIsFoundUnderLaterOperationsAndViews() {
    Dataset<Row> misspelt = spark.sql("SELECT /*+ BROADCAST(x) */ * FROM " + LOOKUP);
    spark.sql("CREATE TEMP VIEW joined AS SELECT /*+ BROADCAST(y) */ * FROM " + LOOKUP);
    Dataset<Row> unknown =
        spark
            .table("orders")
            .join(spark.table("countries").hint("brodcast"), expr("country_id = code"));

    assertFails(
        assertThatPlan(misspelt.filter("amount > 1").groupBy("label").count())::honorsAllHints,
        "BROADCAST(x)");
    assertFails(from("joined")::honorsAllHints, "BROADCAST(y)");
    assertFails(
        plan("WITH j AS (SELECT /*+ MERGE(z) */ * FROM " + LOOKUP + ") SELECT * FROM j")
            ::honorsAllHints,
        "MERGE(z)");
    assertFails(assertThatPlan(unknown.limit(5))::honorsAllHints, "BRODCAST");
  }

  @Test
  void emptyArgumentListsFail() {
    PlanAssert plan = from(LARGE);

    assertFails(plan::doesNotUse, "doesNotUse()", "empty");
    assertFails(plan::joinOn, "joinOn()");
    assertFails(plan::shufflesOn, "shufflesOn()");
    assertFails(plan::hasNoHazardsExcept, "hasNoHazardsExcept()");
    assertFails(plan.usesSortMergeJoin()::hasKeys, "hasKeys()");
    assertFails(plan.scan("o")::pushesFilterOn, "pushesFilterOn()");
    assertFails(plan.scan("o")::prunesPartitionsOn, "prunesPartitionsOn()");
    assertFails(plan.scan("o")::readsOnly, "readsOnly()");
  }
}
