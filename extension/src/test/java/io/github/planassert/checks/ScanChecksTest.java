package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.testing.Verdicts.assertFails;
import static io.github.planassert.testing.Verdicts.passes;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanAssert;
import io.github.planassert.ScanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class ScanChecksTest extends Shop {
  private static final String HOLIDAYS =
      "orders o JOIN calendar d ON o.day = d.cal_day WHERE d.kind = 'holiday'";

  @Test
  void pushdownAndPruning() {
    PlanAssert plan = from("orders WHERE amount > 5 AND (note = 'a' OR note = 'b') AND day = 3");

    plan.scan("orders")
        .pushesFilterOn("amount", "NOTE")
        .prunesPartitionsOn("day")
        .and()
        .hasScanCount(1);
    assertFails(
        () -> plan.scan("orders").pushesFilterOn("amount", "order_id"),
        "only on",
        "no filter on order_id");
    assertFails(() -> plan.scan("orders").pushesFilterOn("day"), "prunesPartitionsOn(\"day\")");
    assertFails(
        () -> plan.scan("orders").prunesPartitionsOn("amount"),
        "partitioned by day, not by amount");
    assertFails(
        () -> from("countries WHERE code = 1").scan("countries").prunesPartitionsOn("code"),
        "not partitioned");
    assertFails(
        () -> from(HOLIDAYS).scan("o").prunesPartitionsOn("day"),
        "on no column",
        "prunesDynamicallyOn(\"day\")");
  }

  @Test
  void onlySpark4PushesAComparisonWithASubquery() {
    ScanAssert scan =
        from("orders WHERE amount = (SELECT max(code) FROM countries)").scan("orders");

    assertThat(passes(() -> scan.pushesFilterOn("amount"))).isEqualTo(SparkVersion.isAtLeast(4, 0));
  }

  @Test
  void namesWhatKeepsAFilterAway() {
    spark
        .udf()
        .register("is_big", (UDF1<Long, Boolean>) amount -> amount > 9, DataTypes.BooleanType);
    Dataset<Row> orders = spark.table("orders");
    Dataset<Long> mapped =
        orders
            .select("amount")
            .map((MapFunction<Row, Long>) row -> row.getLong(0), Encoders.LONG())
            .toDF("amount")
            .as(Encoders.LONG());

    assertBlocked(orders.filter("string(amount) = '1'"), "the cast to string keeps");
    assertBlocked(orders.filter("abs(amount) = 1"), "the function abs keeps");
    assertBlocked(orders.filter("is_big(amount)"), "the UDF is_big keeps");
    assertBlocked(orders.filter("amount > order_id"), "compares columns with each other");
    assertBlocked(
        orders.withColumn("r", expr("rand()")).withColumnRenamed("amount", "sum").filter("sum = 1"),
        "rand() keeps");
    assertBlocked(orders.filter("rand() < 0.5").filter("amount = 1"), "rand() keeps");
    assertBlocked(orders.limit(9).filter("amount = 1"), "Limit below the filter");
    assertBlocked(
        orders.filter((FilterFunction<Row>) row -> row.getLong(3) > 1),
        "the lambda of a typed filter");
    assertFails(
        () -> assertThatPlan(mapped.filter("amount = 1")).scan("orders").pushesFilterOn("amount"));
    assertFails(
        () ->
            assertThatPlan(orders.cache().filter("amount = 1"))
                .scan("orders")
                .pushesFilterOn("amount"),
        "the cache keeps (amount = 1)");
  }

  @Test
  void notNullCountsOnlyIfTheQueryWroteIt() {
    plan("WITH o AS (SELECT note AS text, * FROM orders) SELECT * FROM o a JOIN o b USING (order_id) WHERE a.text IS NOT NULL AND b.text IS NOT NULL")
        .scan("orders")
        .pushesFilterOn("note");
    assertFails(
        () ->
            assertThatPlan(spark.table("orders").filter("NOT isnull(day)"))
                .scan("orders")
                .prunesPartitionsOn("day"),
        "keeps every real partition");

    assertFails(
        () ->
            from(LOOKUP.replace("JOIN", "LEFT JOIN") + " WHERE code IS NULL")
                .scan("c")
                .pushesFilterOn("code"));
    assertFails(
        () ->
            from(LOOKUP + " WHERE if(country_id IS NOT NULL, amount, 0) > order_id")
                .scan("o")
                .pushesFilterOn("country_id"));
    assertFails(
        () -> from(LOOKUP).scan("o").pushesFilterOn("country_id"),
        "not-null check that Spark inferred");
    assertFails(
        () ->
            from("orders a JOIN orders b ON a.note = b.note WHERE a.amount IS NOT NULL AND b.amount > b.order_id")
                .scan("b")
                .pushesFilterOn("amount"));
  }

  @Test
  @SparkLocal(conf = "spark.sql.parquet.filterPushdown=false")
  void listedFiltersThatTheReaderDropsAreNoPushdown() {
    assertFails(
        () -> from("orders WHERE amount = 1").scan("orders").pushesFilterOn("amount"),
        "filterPushdown is false",
        "filterPushdown=true");
    assertFails(
        () ->
            assertThatPlan(spark.range(9).toDF().filter("id = 1").as("r"))
                .scan("r")
                .pushesFilterOn("id"),
        "rows in memory",
        "such as Parquet");
  }

  @Test
  void dynamicPruning() {
    from(HOLIDAYS).scan("o").prunesDynamicallyOn("day").and().scan("d").doesNotPruneDynamically();
    hinted("MERGE(d)", HOLIDAYS).scan("o").doesNotPruneDynamically();

    assertFails(
        from(HOLIDAYS).scan("o")::doesNotPruneDynamically,
        "it does so on day",
        "dynamicPartitionPruning.enabled=false");
    assertNotPruned(hinted("MERGE(d)", HOLIDAYS), "ends as true", "MERGE hint on calendar");
    assertNotPruned(
        from("orders o JOIN calendar ON day = cal_day"),
        "needs a selective filter",
        "a filter on calendar");
    assertNotPruned(
        from("orders o LEFT JOIN calendar ON day = cal_day AND kind = 'x'"),
        "LEFT OUTER join does not let Spark prune");
    assertNotPruned(from(LOOKUP), "no join has orders.day");
    assertFails(() -> from(HOLIDAYS).scan("o").prunesDynamicallyOn("amount"), "not by amount");
    spark.conf().set("spark.sql.exchange.reuse", false);
    assertNotPruned(from(HOLIDAYS), "spark.sql.exchange.reuse is false");
    spark.conf().set("spark.sql.optimizer.dynamicPartitionPruning.enabled", false);
    assertNotPruned(from(HOLIDAYS), "dynamicPartitionPruning.enabled is false");
  }

  @Test
  void columns() {
    PlanAssert plan = plan("SELECT address.city, day FROM " + LARGE + " WHERE segment = 1");

    plan.scan("u")
        .readsOnly("cust_id", "segment", "address.city")
        .readsOnly("cust_id", "segment", "address", "joined");
    plan.scan("o").readsOnly("customer_id");
    assertFails(
        () -> plan.scan("u").readsOnly("joined"),
        "a join needs cust_id",
        "a filter needs segment",
        "computes with address.city");
    assertFails(
        () -> plan.scan("u").readsOnly("cust_id", "segment", "address.cty"),
        "a column address.cty",
        "address.zip");
    assertFails(
        () ->
            assertThatPlan(
                    spark
                        .table("countries")
                        .map((MapFunction<Row, Long>) row -> row.getLong(0), Encoders.LONG()))
                .scan("countries")
                .readsOnly("code"),
        "typed lambda");
    spark.conf().set("spark.sql.optimizer.nestedSchemaPruning.enabled", false);
    assertFails(
        () ->
            plan("SELECT address.city FROM customers").scan("customers").readsOnly("address.city"),
        "address.zip",
        "nestedSchemaPruning.enabled=true");
  }

  @Test
  void buckets() {
    from("debits JOIN credits USING (account)")
        .scan("debits")
        .usesBuckets()
        .and()
        .joinOn("account")
        .hasNoShuffle();
    plan("SELECT account, sum(paid) FROM debits GROUP BY account")
        .hasNoShuffle()
        .scan("debits")
        .usesBuckets();

    assertFails(from("orders").scan("orders")::usesBuckets, "not bucketed");
    assertFails(from("debits").scan("debits")::usesBuckets, "no operator directly above");
    assertFails(
        from("debits JOIN refunds USING (account)").scan("refunds")::usesBuckets,
        "a cast hashes differently");
    assertFails(
        from("debits JOIN fees USING (account)").scan("debits")::usesBuckets,
        "debits has 4 buckets and fees has 6");
    assertFails(
        from("debits d JOIN credits c ON d.account = c.account AND paid = received").scan("d")
            ::usesBuckets,
        "requireAllClusterKeysForCoPartition=false");
    spark.conf().set("spark.sql.sources.bucketing.autoBucketedScan.enabled", false);
    assertFails(from("debits JOIN refunds USING (account)").scan("refunds")::usesBuckets);
    assertFails(from("debits JOIN credits ON paid = received").scan("debits")::usesBuckets);
    assertFails(
        plan("SELECT paid, count(account) FROM debits GROUP BY paid").scan("debits")::usesBuckets);
    spark.conf().set("spark.sql.sources.bucketing.enabled", false);
    assertFails(
        from("debits JOIN credits USING (account)").scan("debits")::usesBuckets,
        "bucketing.enabled is false");
  }

  @Test
  @SparkLocal(conf = "spark.sql.caseSensitive=true")
  void namesFollowCaseSensitivity() {
    from(LOOKUP).broadcasts("countries").scan("c").readsOnly("code", "old_code", "label");

    assertFails(() -> from(LOOKUP).broadcasts("COUNTRIES"), "no such table");
    assertFails(() -> from(LOOKUP).joinOn("CODE"));
    assertFails(
        () -> from("orders WHERE amount = 1").scan("orders").pushesFilterOn("AMOUNT"),
        "a column AMOUNT");
  }

  private static void assertBlocked(Dataset<Row> query, String cause) {
    assertFails(() -> assertThatPlan(query).scan("orders").pushesFilterOn("amount"), cause);
  }

  private static void assertNotPruned(PlanAssert plan, String... words) {
    assertFails(() -> plan.scan("o").prunesDynamicallyOn("day"), words);
  }
}
