package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatFinalPlan;
import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.plan.JoinStrategy.BROADCAST_HASH;
import static io.github.planassert.plan.JoinStrategy.BROADCAST_NESTED_LOOP;
import static io.github.planassert.plan.JoinStrategy.CARTESIAN_PRODUCT;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.plan.JoinType.EXISTENCE;
import static io.github.planassert.plan.JoinType.FULL_OUTER;
import static io.github.planassert.plan.JoinType.INNER;
import static io.github.planassert.plan.JoinType.LEFT_ANTI;
import static io.github.planassert.plan.JoinType.LEFT_SEMI;
import static io.github.planassert.testing.Verdicts.assertFails;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Plan problems that Spark users meet, on real files. The expected verdicts are model-labelled. */
@SparkLocal
class PlanProblemsTest {
  @SparkLocal.Session SparkSession spark;

  @BeforeAll
  static void createCommonTables(SparkSession spark) {
    spark.sql(
        """
        CREATE TABLE orders USING parquet AS SELECT id AS order_id, id % 20 AS country_id, id %
        500 AS customer_id, id * 7 AS amount, md5(string(id)) AS note FROM range(0, 2000, 1, 1)
        """);
    spark.sql(
        """
        CREATE TABLE customers USING parquet AS SELECT id AS cust_id, id % 100 AS segment,
        md5(string(id)) AS email FROM range(0, 2000, 1, 1)
        """);
    spark.sql(
        """
        CREATE TABLE debits USING parquet CLUSTERED BY (account_id) INTO 4 BUCKETS AS SELECT id
        AS account_id, id * 2 AS paid FROM range(0, 200, 1, 1)
        """);
    spark.sql(
        """
        CREATE TABLE countries USING parquet AS SELECT id AS code, id + 1 AS old_code,
        concat('c', id) AS label FROM range(0, 20, 1, 1)
        """);
    spark.sql(
        """
        CREATE TABLE sales USING parquet PARTITIONED BY (sale_day) AS SELECT id AS sale_id, id *
        3 AS total, int(id % 5) AS sale_day FROM range(0, 1000, 1, 1)
        """);
    spark.sql(
        """
        CREATE TABLE calendar USING parquet AS SELECT int(id) AS cal_day, if(id = 2, 'holiday',
        'work') AS kind FROM range(0, 5, 1, 1)
        """);
    spark.sql(
        """
        CREATE TABLE clicks USING parquet AS SELECT if(id % 10 < 9, 0, id) AS user_id,
        md5(string(id)) AS page FROM range(0, 2000, 1, 4)
        """);
    spark.sql(
        """
        CREATE TABLE users USING parquet AS SELECT id AS uid, concat('u', id) AS nick FROM
        range(0, 200, 1, 1)
        """);
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "32KB")
  void aqeSortMergeToBroadcast() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM orders o JOIN customers c ON o.customer_id = c.cust_id WHERE c.segment < 5
        """);

    assertThatPlan(query).usesSortMergeJoin().hasJoinType(INNER);
    assertThatPlan(query).doesNotBroadcast("customers").hasShuffleCount(2);
    assertFails(() -> assertThatPlan(query).usesBroadcastHashJoin(), "customers", "threshold");
    assertThatFinalPlan(query).usesBroadcastHashJoin().builds("customers");
    assertThatFinalPlan(query).hasJoinCount(1).doesNotUse(SORT_MERGE).hasShuffleCount(2);
    assertFails(() -> assertThatFinalPlan(query).usesSortMergeJoin(), "broadcast", "customers");
    assertFails(() -> assertThatFinalPlan(query).hasNoShuffle(), "customer_id", "cust_id");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "32KB")
  @TableSize(table = "*", size = "actual")
  void broadcastLargerThanEstimate() {
    spark.sql(
        """
        CREATE TABLE documents USING parquet AS SELECT id AS doc_id, repeat('ab', 1000) AS body
        FROM range(0, 2000, 1, 1)
        """);
    Dataset<Row> query =
        spark.sql("SELECT * FROM orders o JOIN documents d ON o.order_id = d.doc_id");

    assertThatPlan(query).usesBroadcastHashJoin().builds("documents").isChosenBySize();
    assertThatPlan(query).hasNoBroadcastLargerThan("2MB");
    assertFails(
        () -> assertThatPlan(query).doesNotBroadcast("documents"), "documents", "threshold");
    assertThatFinalPlan(query).broadcasts("documents");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void bucketedJoinNoShuffle() {
    spark.sql(
        """
        CREATE TABLE credits USING parquet CLUSTERED BY (account_id) INTO 4 BUCKETS AS SELECT id
        AS account_id, id * 2 AS received FROM range(0, 200, 1, 1)
        """);
    Dataset<Row> query =
        spark.sql("SELECT * FROM debits d JOIN credits c ON d.account_id = c.account_id");

    assertThatPlan(query).usesSortMergeJoin().hasKeys("account_id").hasNoShuffle();
    assertThatPlan(query)
        .hasNoShuffle()
        .scan("debits")
        .usesBuckets()
        .and()
        .scan("credits")
        .usesBuckets();
    assertFails(() -> assertThatPlan(query).hasShuffleCount(2), "shuffle");
    assertFails(() -> assertThatPlan(query).doesNotContainOperator("Sort"), "sort");
    assertThatFinalPlan(query).hasNoShuffle();
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void bucketedKeyTypeMismatch() {
    spark.sql(
        """
        CREATE TABLE credits USING parquet CLUSTERED BY (account_id) INTO 4 BUCKETS AS SELECT
        int(id) AS account_id, id * 2 AS received FROM range(0, 200, 1, 1)
        """);
    Dataset<Row> query =
        spark.sql("SELECT * FROM debits d JOIN credits c ON d.account_id = c.account_id");

    assertThatPlan(query).hasShuffleCount(1).scan("debits").usesBuckets();
    assertFails(() -> assertThatPlan(query).joinOn("account_id").hasNoShuffle(), "credits", "cast");
    assertFails(() -> assertThatPlan(query).scan("credits").usesBuckets(), "credits", "cast");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void cachedTableHidesJoin() {
    spark.sql(
        """
        CACHE TABLE enriched AS SELECT o.order_id, o.amount, c.label FROM orders o JOIN
        countries c ON o.country_id = c.code
        """);
    Dataset<Row> query = spark.sql("SELECT order_id, label FROM enriched WHERE amount > 700");

    assertThatPlan(query).readsFromCache().hasJoinCount(0).hasNoShuffle();
    assertFails(() -> assertThatPlan(query).hasJoinCount(1), "cache");
    assertFails(() -> assertThatPlan(query).hasShuffleCount(2), "shuffle");
    assertThatFinalPlan(query).readsFromCache().hasJoinCount(0).hasNoShuffle();
  }

  @Test
  void castBlocksPushdown() {
    spark.sql(
        """
        CREATE TABLE events USING parquet AS SELECT id AS event_id, timestamp_seconds(id *
        86400) AS happened_at FROM range(0, 1000, 1, 1)
        """);
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM events WHERE CAST(happened_at AS STRING) >= '1971-06' AND event_id < 900
        """);

    assertThatPlan(query).scan("events").pushesFilterOn("event_id");
    assertFails(
        () -> assertThatPlan(query).scan("events").pushesFilterOn("happened_at"),
        "happened_at",
        "cast");
    assertFails(
        () -> assertThatPlan(query).scan("events").pushesFilterOn("event_id", "happened_at"),
        "happened_at");
  }

  @Test
  void coalesceToOneTask() {
    spark.sql("DROP TABLE orders");
    spark.sql(
        """
        CREATE TABLE orders USING parquet AS SELECT id AS order_id, md5(string(id)) AS note FROM
        range(0, 2000, 1, 4)
        """);
    Dataset<Row> query =
        spark.sql("SELECT /*+ COALESCE(1) */ order_id, sha2(note, 512) AS digest FROM orders");

    assertThatPlan(query).hasNoShuffle().containsOperator("Coalesce");
    assertFails(() -> assertThatPlan(query).doesNotContainOperator("Coalesce"), "coalesce");
    assertFails(() -> assertThatPlan(query).hasNoHazards(), "coalesce");
  }

  @Test
  void dppPresent() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM sales s JOIN calendar c ON s.sale_day = c.cal_day WHERE c.kind = 'holiday'
        """);

    assertThatPlan(query).scan("sales").prunesDynamicallyOn("sale_day");
    assertThatPlan(query).broadcasts("calendar").hasJoinCount(1).hasNoShuffle();
    assertFails(
        () -> assertThatPlan(query).scan("sales").prunesDynamicallyOn("sale_id"),
        "sale_id",
        "sale_day");
    assertThatFinalPlan(query).scan("sales").prunesDynamicallyOn("sale_day");
    assertThatFinalPlan(query).hasScanCount("calendar", 1);
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void dppReducedToTrue() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM sales s JOIN calendar c ON s.sale_day = c.cal_day WHERE c.kind = 'holiday'
        """);

    assertThatPlan(query).usesSortMergeJoin().hasKeys("sale_day", "cal_day");
    assertFails(() -> assertThatPlan(query).broadcasts("calendar"), "calendar", "threshold");
    assertFails(
        () -> assertThatPlan(query).scan("sales").prunesDynamicallyOn("sale_day"),
        "sale_day",
        "broadcast");
    assertFails(
        () -> assertThatFinalPlan(query).scan("sales").prunesDynamicallyOn("sale_day"),
        "sale_day",
        "broadcast");
    assertFails(
        () -> assertThatFinalPlan(query).scan("sales").prunesPartitionsOn("sale_day"), "sale_day");
  }

  @Test
  void expressionOnPartitionColumn() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM sales WHERE concat('day-', sale_day) = 'day-3' AND abs(total) = 9
        """);

    assertThatPlan(query).scan("sales").prunesPartitionsOn("sale_day");
    assertFails(() -> assertThatPlan(query).scan("sales").pushesFilterOn("total"), "total", "abs");
    assertFails(
        () -> assertThatPlan(query).scan("sales").prunesPartitionsOn("total"), "total", "sale_day");
  }

  @Test
  void foldedToEmptyRelation() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM orders o JOIN countries c ON o.country_id = c.code WHERE 1 = 0");

    assertThatPlan(query).hasJoinCount(0).hasNoShuffle().containsOperator("LocalTableScan");
    assertFails(() -> assertThatPlan(query).usesBroadcastHashJoin(), "empty");
    assertFails(
        () -> assertThatPlan(query).scan("orders").readsOnly("order_id"), "orders", "empty");
    assertFails(() -> assertThatPlan(query).join("orders", "countries"), "empty");
    assertFails(() -> assertThatFinalPlan(query).broadcasts("countries"), "countries");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  void fullOuterIgnoresHint() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT /*+ BROADCAST(c) */ * FROM orders o FULL JOIN countries c ON o.country_id =
        c.code
        """);

    assertThatPlan(query).usesSortMergeJoin().hasJoinType(FULL_OUTER).hasKeys("country_id", "code");
    assertThatPlan(query).doesNotBroadcast("countries").hasShuffleCount(2);
    assertFails(
        () -> assertThatPlan(query).usesBroadcastHashJoin(), "full outer", "hint", "countries");
    assertFails(() -> assertThatPlan(query).honorsAllHints(), "full outer", "countries");
    assertThatFinalPlan(query).usesSortMergeJoin().hasJoinType(FULL_OUTER);
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  @TableSize(table = "*", size = "actual")
  void hintBuildsLargerSide() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT /*+ BROADCAST(o) */ * FROM countries c JOIN orders o ON c.code = o.country_id
        """);

    assertThatPlan(query).usesBroadcastHashJoin().buildsRight().builds("orders").isChosenByHint();
    assertThatPlan(query).honorsAllHints().doesNotBroadcast("countries");
    assertFails(() -> assertThatPlan(query).broadcasts("countries"), "hint", "orders");
    assertFails(() -> assertThatPlan(query).usesBroadcastHashJoin().isChosenBySize(), "hint");
    assertFails(() -> assertThatPlan(query).hasNoBroadcastLargerThan("8KB"), "orders");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  void inSubqueryBecomesJoin() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM orders WHERE customer_id IN (SELECT cust_id FROM customers) AND (amount <
        70 OR country_id IN (SELECT code FROM countries WHERE label = 'c3'))
        """);

    assertThatPlan(query).join("orders", "customers").uses(SORT_MERGE).hasJoinType(LEFT_SEMI);
    assertThatPlan(query).usesBroadcastHashJoin().hasJoinType(EXISTENCE).builds("countries");
    assertThatPlan(query).hasJoinCount(2).hasScanCount(3);
    assertFails(() -> assertThatPlan(query).hasJoinCount(0), "customers", "countries");
    assertFails(() -> assertThatPlan(query).doesNotBroadcast("countries"), "countries");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void joinInScalarSubquery() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM customers WHERE cust_id < (SELECT max(o.amount) FROM orders o JOIN
        countries c ON o.country_id = c.code)
        """);

    assertThatPlan(query).join("orders", "countries").uses(SORT_MERGE);
    assertThatPlan(query).scan("countries").readsOnly("code");
    assertFails(() -> assertThatPlan(query).doesNotUse(SORT_MERGE), "orders", "countries");
    assertFails(() -> assertThatPlan(query).hasNoShuffle(), "country_id");
    assertFails(() -> assertThatPlan(query).join("customers", "orders"), "customers", "orders");
    assertThatFinalPlan(query).hasJoinCount(1).hasScanCount(3).hasShuffleCount(3);
    assertFails(() -> assertThatFinalPlan(query).doesNotUse(SORT_MERGE), "orders", "countries");
  }

  @Test
  void misspeltHintOnTinyData() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT /*+ BROADCAST(contries) */ * FROM orders JOIN countries ON country_id = code
        """);

    assertThatPlan(query).usesBroadcastHashJoin().builds("countries").isChosenBySize();
    assertFails(() -> assertThatPlan(query).usesBroadcastHashJoin().isChosenByHint(), "hint");
    assertFails(() -> assertThatPlan(query).honorsAllHints(), "contries");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  void misspeltTableInNegativeCheck() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM orders o JOIN countries c ON o.country_id = c.code");

    assertThatPlan(query).doesNotBroadcast("orders").broadcasts("COUNTRIES");
    assertFails(() -> assertThatPlan(query).doesNotBroadcast("contries"), "contries", "countries");
    assertFails(() -> assertThatPlan(query).hasScanCount("ordres", 0), "ordres", "orders");
    assertFails(
        () -> assertThatPlan(query).scan("orders").pushesFilterOn("amuont"), "amuont", "amount");
    assertFails(() -> assertThatPlan(query).doesNotBroadcast("countries"), "countries");
  }

  @Test
  void nestedColumnPruning() {
    spark.sql(
        """
        CREATE TABLE people USING parquet AS SELECT id AS person_id, named_struct('city',
        string(id % 7), 'zip', id, 'street', md5(string(id))) AS address FROM range(0, 100, 1,
        1)
        """);
    Dataset<Row> query = spark.sql("SELECT address.city FROM people WHERE address.zip > 50");

    assertThatPlan(query).scan("people").readsOnly("address.city", "address.zip");
    assertThatPlan(query).scan("people").pushesFilterOn("address.zip");
    assertFails(
        () -> assertThatPlan(query).scan("people").readsOnly("address.city"), "address.zip");
    assertFails(
        () -> assertThatPlan(query).scan("people").pushesFilterOn("address.city"), "address.city");
    assertFails(
        () ->
            assertThatPlan(query)
                .scan("people")
                .readsOnly("address.city", "address.zip", "address.stret"),
        "stret");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void notInForcesBroadcast() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM countries WHERE code NOT IN (SELECT country_id FROM orders)");

    assertThatPlan(query).usesBroadcastHashJoin().hasJoinType(LEFT_ANTI).builds("orders");
    assertFails(() -> assertThatPlan(query).doesNotBroadcast("orders"), "orders", "not in");
    assertFails(() -> assertThatPlan(query).usesBroadcastHashJoin().isChosenBySize(), "not in");
    assertFails(() -> assertThatPlan(query).usesBroadcastHashJoin().isChosenByHint(), "hint");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  void orConditionNestedLoop() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM orders o JOIN countries c ON o.country_id = c.code OR o.country_id =
        c.old_code
        """);

    assertThatPlan(query).usesBroadcastNestedLoopJoin().buildsRight().hasJoinType(INNER);
    assertThatPlan(query).broadcasts("countries").hasNoShuffle();
    assertFails(() -> assertThatPlan(query).usesBroadcastHashJoin(), "old_code", "equal");
    assertFails(
        () -> assertThatPlan(query).doesNotUse(BROADCAST_NESTED_LOOP, CARTESIAN_PRODUCT),
        "orders",
        "countries");
    assertFails(() -> assertThatPlan(query).hasNoHazards(), "nested", "countries");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  void partitionedTableSizeUnknown() {
    spark.sql(
        """
        CREATE TABLE rates USING parquet PARTITIONED BY (zone) AS SELECT id AS rate_id, int(id %
        2) AS zone FROM range(0, 10, 1, 1)
        """);
    Dataset<Row> query =
        spark.sql("SELECT * FROM orders o JOIN rates r ON o.country_id = r.rate_id");

    assertThatPlan(query).usesSortMergeJoin().and().doesNotBroadcast("rates");
    assertFails(() -> assertThatPlan(query).broadcasts("rates"), "rates", "unknown", "analyze");
  }

  @Test
  void randomColumnBlocksPruning() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM (SELECT *, rand() AS draw FROM sales) WHERE sale_day = 3");

    assertThatPlan(query).hasScanCount("sales", 1).containsOperator("Filter");
    assertFails(
        () -> assertThatPlan(query).scan("sales").prunesPartitionsOn("sale_day"),
        "sale_day",
        "rand");
  }

  @Test
  @SparkLocal(adaptive = false, autoBroadcastJoinThreshold = "8KB")
  void reusedBroadcastExchange() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT o.note, home.label, away.label FROM orders o JOIN countries home ON o.country_id
        = home.code JOIN countries away ON o.customer_id = away.code
        """);

    assertThatPlan(query)
        .reusesExchange()
        .hasJoinCount(BROADCAST_HASH, 2)
        .hasScanCount("countries", 1);
    assertThatPlan(query).usesBroadcastHashJoin().builds("countries");
    assertThatPlan(query).broadcasts("home").broadcasts("away");
    assertFails(() -> assertThatPlan(query).doesNotBroadcast("away"), "countries");
    assertFails(() -> assertThatPlan(query).hasScanCount("countries", 2), "countries");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "-1")
  void selfJoinReusesExchange() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM orders a JOIN orders b ON a.order_id = b.order_id");

    assertThatPlan(query).join("a", "b").uses(SORT_MERGE).hasKeys("order_id");
    assertFails(() -> assertThatPlan(query).broadcasts("orders"), "orders", "threshold");
    assertThatPlan(query).reusesExchange().hasShuffleCount(1).hasScanCount("orders", 1);
    assertThatFinalPlan(query).reusesExchange().hasShuffleCount(1).hasScanCount("orders", 1);
    assertFails(() -> assertThatFinalPlan(query).hasShuffleCount(2), "shuffle");
    assertFails(() -> assertThatFinalPlan(query).hasScanCount("orders", 2), "orders");
  }

  @Test
  @SparkLocal(
      autoBroadcastJoinThreshold = "-1",
      conf = {
        "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=4KB",
        "spark.sql.adaptive.advisoryPartitionSizeInBytes=4KB",
        "spark.sql.files.maxPartitionBytes=1MB"
      })
  void skewJoinHandled() {
    Dataset<Row> query = spark.sql("SELECT * FROM clicks c JOIN users u ON c.user_id = u.uid");

    assertThatPlan(query).usesSortMergeJoin().hasKeys("user_id", "uid");
    assertFails(() -> assertThatPlan(query).usesSortMergeJoin().handlesSkew(), "skew", "final");
    assertThatFinalPlan(query).usesSortMergeJoin().handlesSkew();
    assertThatFinalPlan(query).hasShuffleCount(2).hasJoinCount(1);
  }

  @Test
  @SparkLocal(
      autoBroadcastJoinThreshold = "-1",
      conf = {
        "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=4KB",
        "spark.sql.adaptive.advisoryPartitionSizeInBytes=4KB",
        "spark.sql.files.maxPartitionBytes=1MB"
      })
  void skewSkippedBeforeAggregate() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT c.user_id, max(c.page) FROM clicks c JOIN users u ON c.user_id = u.uid GROUP BY
        c.user_id
        """);

    assertThatPlan(query).usesSortMergeJoin().and().hasShuffleCount(2);
    assertFails(() -> assertThatPlan(query).hasAtMostShuffles(1), "user_id", "uid");
    assertThatFinalPlan(query).usesSortMergeJoin().and().hasShuffleCount(2);
    assertFails(
        () -> assertThatFinalPlan(query).usesSortMergeJoin().handlesSkew(), "skew", "shuffle");
  }

  @Test
  void smallerLeftSideIsBuilt() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM countries c JOIN orders o ON c.code = o.country_id");

    assertThatPlan(query).usesBroadcastHashJoin().buildsLeft().builds("countries").isChosenBySize();
    assertThatPlan(query).hasNoShuffle().doesNotBroadcast("orders");
    assertFails(
        () -> assertThatPlan(query).usesBroadcastHashJoin().buildsRight(), "countries", "left");
    assertFails(
        () -> assertThatPlan(query).usesBroadcastHashJoin().isChosenByHint(), "hint", "countries");
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  void staleStatisticsBlockBroadcast() {
    spark.sql(
        """
        CREATE TABLE members (member_id BIGINT, token STRING) USING parquet LOCATION
        'stale_statistics_members'
        """);
    spark.sql(
        """
        CREATE TABLE members_loader (member_id BIGINT, token STRING) USING parquet LOCATION
        'stale_statistics_members'
        """);
    spark.sql("INSERT OVERWRITE members SELECT id, md5(string(id)) FROM range(0, 2000, 1, 1)");
    spark.sql("ANALYZE TABLE members COMPUTE STATISTICS");
    spark.sql(
        """
        INSERT OVERWRITE members_loader SELECT id, md5(string(id)) FROM range(0, 10, 1, 1)
        """);
    spark.sql("REFRESH TABLE members");
    Dataset<Row> query =
        spark.sql("SELECT * FROM orders o JOIN members m ON o.customer_id = m.member_id");

    assertThatPlan(query).usesSortMergeJoin().and().doesNotBroadcast("members");
    assertFails(
        () -> assertThatPlan(query).broadcasts("members"), "members", "threshold", "statistics");
    assertThatFinalPlan(query).usesSortMergeJoin();
  }

  @Test
  @SparkLocal(autoBroadcastJoinThreshold = "8KB")
  void userWrittenNotNull() {
    Dataset<Row> query =
        spark.sql(
            """
        SELECT * FROM orders o JOIN countries c ON o.country_id = c.code WHERE o.note IS NOT
        NULL
        """);

    assertThatPlan(query).scan("orders").pushesFilterOn("note");
    assertFails(
        () -> assertThatPlan(query).scan("orders").pushesFilterOn("country_id"),
        "country_id",
        "null");
    assertFails(
        () -> assertThatPlan(query).scan("countries").pushesFilterOn("code"), "code", "null");
  }

  @Test
  void windowWithoutPartition() {
    Dataset<Row> query =
        spark.sql("SELECT order_id, row_number() OVER (ORDER BY amount) AS position FROM orders");

    assertThatPlan(query).containsOperator("Window").hasShuffleCount(1);
    assertFails(() -> assertThatPlan(query).hasNoShuffle(), "orders", "shuffle");
    assertFails(() -> assertThatPlan(query).hasNoHazards(), "window", "partition");
  }
}
