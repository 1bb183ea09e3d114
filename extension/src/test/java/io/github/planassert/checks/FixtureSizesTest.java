package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatFinalPlan;
import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.plan.JoinStrategy.BROADCAST_HASH;
import static io.github.planassert.plan.JoinStrategy.CARTESIAN_PRODUCT;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.plan.JoinType.INNER;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static org.apache.spark.sql.functions.expr;

import io.github.planassert.PlanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Once a size is declared, no verdict may rest on the size of a fixture. */
@SparkLocal(setup = "shop.sql")
@TableSize(table = "orders", size = "2TB")
@TableSize(table = "calendar", size = "1MB")
@TableSize(table = "contries", size = "40KB")
class FixtureSizesTest {
  @SparkLocal.Session SparkSession spark;

  @Test
  void choicesThatDependOnAnUndeclaredTable() {
    PlanAssert plan = plan("SELECT * FROM " + Shop.LOOKUP);

    assertCannotTell(
        plan::usesBroadcastHashJoin,
        "fixture's size of countries",
        "@TableSize(table = \"countries\"",
        "declared for calendar, contries, which this query does not read");
    assertCannotTell(plan::usesSortMergeJoin);
    assertCannotTell(() -> plan.broadcasts("countries"));
    assertCannotTell(() -> plan.doesNotBroadcast("countries"));
    assertCannotTell(() -> plan.doesNotUse(SORT_MERGE));
    assertCannotTell(() -> plan.hasJoinCount(BROADCAST_HASH, 1));
    assertCannotTell(() -> plan.hasNoBroadcastLargerThan("1GB"));
    assertCannotTell(() -> plan.doesNotContainOperator("Sort"));
    assertCannotTell(() -> plan.shufflesOn("code"));
    assertCannotTell(plan::reusesExchange);
    assertCannotTell(plan::hasNoShuffle);
    assertCannotTell(plan::hasNoHazards);
    assertCannotTell(plan::matchesBaseline);
    assertCannotTell(plan.join("o", "c")::buildsRight);
    assertCannotTell(plan.join("o", "c")::isChosenBySize);
    assertCannotTell(() -> plan.join("o", "c").hasHeadroom(2));
    assertCannotTell(
        plan("SELECT * FROM debits JOIN credits USING (account)").scan("debits")::usesBuckets);
    assertCannotTell(
        () ->
            plan("SELECT * FROM orders JOIN customers ON day = segment WHERE cust_id = 1")
                .scan("orders")
                .prunesDynamicallyOn("day"));
    assertCannotTell(
        plan("SELECT * FROM orders JOIN customers ON day = segment WHERE cust_id = 1")
                .scan("orders")
            ::doesNotPruneDynamically);
    assertCannotTell(
        () -> plan("SELECT * FROM customers a JOIN customers b USING (cust_id)").hasScanCount(2));
    assertCannotTell(
        () ->
            plan("SELECT /*+ MERGE(c) */ * FROM " + Shop.LOOKUP + " WHERE label = 'x'")
                .hasShuffleCount(2));
  }

  @Test
  void verdictsThatNoSizeChanges() {
    plan("SELECT * FROM " + Shop.LOOKUP)
        .hasJoinCount(1)
        .hasScanCount(2)
        .doesNotBroadcast("orders")
        .doesNotUse(CARTESIAN_PRODUCT)
        .doesNotContainOperator("Window")
        .join("o", "c")
        .hasKeys("code")
        .hasJoinType(INNER)
        .and()
        .scan("o")
        .doesNotPruneDynamically();
    plan("SELECT /*+ BROADCAST(c) */ * FROM " + Shop.LOOKUP)
        .hasNoShuffle()
        .usesBroadcastHashJoin()
        .buildsRight();
    plan("SELECT * FROM orders FULL JOIN countries ON country_id = code").usesSortMergeJoin();
    plan("SELECT * FROM customers LEFT JOIN calendar ON segment = cal_day")
        .broadcasts("calendar")
        .doesNotBroadcast("customers");
    plan("SELECT * FROM orders JOIN (SELECT max(code) m FROM countries) ON amount = m")
        .usesBroadcastHashJoin();
    plan("SELECT * FROM orders WHERE amount NOT IN (SELECT code FROM countries)")
        .broadcasts("countries");
    plan("SELECT * FROM " + Shop.LOOKUP + " WHERE old_code > (SELECT max(segment) FROM customers)")
        .doesNotBroadcast("customers");
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    plan("SELECT * FROM " + Shop.LOOKUP).usesSortMergeJoin().and().hasShuffleCount(2);
  }

  @Test
  void aHintFixesTheChoiceButNotTheSize() {
    PlanAssert plan = plan("SELECT /*+ BROADCAST(c) */ * FROM " + Shop.LOOKUP);

    assertCannotTell(() -> plan.hasNoBroadcastLargerThan("1GB"));
    assertCannotTell(() -> plan.usesBroadcastHashJoin().hasHeadroom(2));
    assertCannotTell(
        () -> plan("SELECT /*+ BROADCAST(o, c) */ * FROM " + Shop.LOOKUP).broadcasts("c"));
  }

  @Test
  void oneCertainJoinIsEnoughToSelectButNotToCheckEach() {
    PlanAssert plan =
        plan(
            "SELECT * FROM orders o JOIN calendar ON day = cal_day JOIN countries ON country_id = code");

    plan.broadcasts("calendar").usesBroadcastHashJoin();
    plan.join("o", "calendar").buildsRight();
    assertCannotTell(() -> plan.usesBroadcastHashJoin().hasJoinType(INNER), "countries");
  }

  @Test
  void equalHintsOnBothSidesLeaveTheChoiceToSizeOnlyIfBothCanBeBuilt() {
    String semi = Shop.LOOKUP.replace("JOIN", "SEMI JOIN");
    String outer = Shop.LOOKUP.replace("JOIN", "LEFT JOIN");

    plan("SELECT /*+ BROADCAST(o, c) */ * FROM " + outer).broadcasts("c");
    plan("SELECT /*+ SHUFFLE_HASH(o, c) */ * FROM " + semi).joinOn("code").buildsRight();
    assertCannotTell(
        plan("SELECT /*+ SHUFFLE_HASH(o, c) */ * FROM " + outer).joinOn("code")::buildsRight);
    assertCannotTell(
        () ->
            plan("SELECT /*+ BROADCAST(o, c) */ * FROM " + semi.replace("=", "<")).broadcasts("c"));
  }

  @Test
  void onlyANegativeThresholdTakesSizesOutOfTheChoice() {
    String keyless = "SELECT * FROM orders %s JOIN countries ON amount < code";

    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", 0);
    assertCannotTell(plan("SELECT * FROM " + Shop.LOOKUP)::usesSortMergeJoin);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    plan(keyless.formatted("LEFT")).broadcasts("countries");
    assertCannotTell(() -> plan(keyless.formatted("FULL")).broadcasts("countries"));

    Dataset<?> selfJoin = spark.range(9).as("calendar").join(spark.range(8), "id");
    assertThatFinalPlan(selfJoin).usesSortMergeJoin();
    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", 0);
    assertThatPlan(selfJoin).usesSortMergeJoin();
    assertCannotTell(assertThatFinalPlan(selfJoin)::usesSortMergeJoin);
  }

  @Test
  void anUnfilledCacheAndAPossibleRuntimeFilterHideNoFixture() {
    assertCannotTell(
        () -> plan("SELECT * FROM " + Shop.LOOKUP + " WHERE label = 'x'").hasScanCount(2));
    spark.sql("CACHE LAZY TABLE countries");
    assertCannotTell(
        plan("SELECT * FROM " + Shop.LOOKUP)::usesBroadcastHashJoin, "none for countries");
  }

  @Test
  void theLineToAddNamesOneTable(@TempDir Path folder) throws IOException {
    Map<String, Dataset<Row>> files = new HashMap<>();
    for (String path : List.of("in/sales", "out/sales", "in/rates")) {
      files.put(
          path,
          spark
              .read()
              .schema("id BIGINT")
              .parquet(Files.createDirectories(folder.resolve(path)).toString()));
    }
    Dataset<?> declared = spark.range(3).as("calendar");

    assertCannotTell(
        assertThatPlan(files.get("in/sales").join(files.get("out/sales"), "id"))::hasNoShuffle,
        "table = \"in/sales\"",
        "table = \"out/sales\"");
    assertCannotTell(
        assertThatPlan(declared.join(files.get("in/rates"), "id"))::hasNoShuffle,
        "table = \"rates\"",
        "declared for contries, orders, which");
    assertCannotTell(
        assertThatPlan(declared.join(spark.range(4).as("few"), "id"))::hasNoShuffle,
        "table = \"few\"");
  }

  @Test
  void rowsInMemoryWithoutAName() {
    assertCannotTell(
        assertThatPlan(spark.table("orders").join(spark.range(3), expr("id = amount")))
            ::usesBroadcastHashJoin,
        "Sizes.assume");
    assertCannotTell(
        assertThatPlan(spark.range(3).join(spark.range(4), "id").as("both"))::usesBroadcastHashJoin,
        "Sizes.assume");
  }

  @Test
  void aFilledCache() {
    spark.sql("INSERT INTO calendar VALUES (1, 'holiday')");
    Dataset<Row> calendar = spark.table("calendar").cache();
    Dataset<Row> joined = spark.table("orders").join(calendar, expr("day = cal_day"));
    assertThatPlan(joined).readsFromCache().broadcasts("calendar").hasNoBroadcastLargerThan("1MB");

    calendar.count();

    assertCannotTell(
        () -> assertThatPlan(joined).broadcasts("calendar").hasNoBroadcastLargerThan("1MB"),
        "production measures the filled cache");
    Dataset<Row> undeclared = spark.range(3).toDF("amount").cache();
    undeclared.count();
    assertCannotTell(
        assertThatPlan(spark.table("orders").join(undeclared, "amount"))::usesBroadcastHashJoin,
        "range(id)");
  }

  @Test
  void aFinalPlan() {
    spark.sql("INSERT INTO calendar VALUES (1, 'holiday')");
    spark.sql("INSERT INTO orders VALUES (1, 1, 1, 1, 'a', 1)");
    PlanAssert ended =
        assertThatFinalPlan(spark.sql("SELECT * FROM orders JOIN calendar ON amount = cal_day"));

    ended.hasJoinCount(1);
    assertCannotTell(ended::usesBroadcastHashJoin, "real sizes", "assertThatPlan");
    assertCannotTell(ended.joinOn("amount")::handlesSkew);
  }

  private PlanAssert plan(String sql) {
    return assertThatPlan(spark.sql(sql));
  }
}
