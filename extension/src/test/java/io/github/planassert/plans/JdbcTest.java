package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.PlanAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@SparkLocal(
    conf = {
      "spark.sql.catalog.db=org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog",
      "spark.sql.catalog.db.url=" + JdbcTest.URL
    })
class JdbcTest {
  static final String URL = "jdbc:h2:mem:plans;DB_CLOSE_DELAY=-1";

  @SparkLocal.Session SparkSession spark;

  @BeforeAll
  static void createTable() throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE accounts (id BIGINT, owner VARCHAR(20), balance BIGINT) AS SELECT 1, 'a', 5");
    }
  }

  @Test
  void pushedFiltersAndColumns() {
    PlanAssert plan =
        assertThatPlan(
            accounts(true).filter("balance > 1 AND reverse(owner) = 'a'").select("owner"));

    plan.scan("accounts").pushesFilterOn("balance").readsOnly("owner");
    assertFails(() -> plan.scan("accounts").pushesFilterOn("owner"), "reverse");
    assertFails(
        () ->
            assertThatPlan(accounts(false).filter("balance > 1"))
                .scan("accounts")
                .pushesFilterOn("balance"),
        "does not take");
  }

  @Test
  void throughACatalog() {
    PlanAssert plan =
        assertThatPlan(spark.sql("SELECT OWNER FROM db.PUBLIC.ACCOUNTS WHERE BALANCE > 1"));

    plan.scan("accounts").pushesFilterOn("balance").readsOnly("owner");
    assertFails(() -> plan.scan("accounts").pushesFilterOn("id"));
  }

  @Test
  void neverTellsThePlannerASize() {
    assertFails(
        assertThatPlan(spark.range(9_999_999).join(accounts(true), "id"))::hasNoHazards,
        "UNKNOWN_SIZE",
        "reports no size");
    assertThatPlan(
            Sizes.assume(spark.range(9), "1TB")
                .join(Sizes.assume(accounts(true), "1MB").filter("balance > 1"), "id"))
        .doesNotBroadcast("accounts")
        .scan("accounts")
        .pushesFilterOn("balance");
    assertFails(
        assertThatPlan(
                spark
                    .range(9)
                    .join(
                        org.apache.spark.sql.functions.broadcast(
                            Sizes.assume(accounts(true), "400GB")),
                        "id"))
            ::hasNoHazards,
        "OVERSIZED_BROADCAST");
  }

  @Test
  @TableSize(table = "accounts", size = "1MB")
  void norDoesATableOfACatalog() {
    Dataset<Row> query =
        Sizes.assume(spark.range(9), "1TB")
            .join(
                spark.sql(
                    "SELECT ID, OWNER FROM db.PUBLIC.ACCOUNTS WHERE BALANCE > 1 AND reverse(OWNER) = 'a'"),
                "id");

    assertThatPlan(query)
        .doesNotBroadcast("accounts")
        .scan("accounts")
        .pushesFilterOn("balance")
        .readsOnly("id", "owner");
    assertThat(query.collectAsList()).containsExactly(RowFactory.create(1L, "a"));
    assertFails(
        () -> assertThatPlan(query).broadcasts("accounts"),
        "declared at 1.0 MiB",
        "JDBC never tells");
  }

  @Test
  void aWriteIsOnePlanOnEverySpark() {
    assertThatPlans(
            spark,
            () ->
                spark
                    .range(9)
                    .selectExpr("id % 2 AS k")
                    .distinct()
                    .write()
                    .jdbc(URL, "totals", new Properties()))
        .hasSize(1)
        .writingTo("totals")
        .single()
        .hasShuffleCount(1);
  }

  private Dataset<Row> accounts(boolean pushDown) {
    return spark
        .read()
        .option("pushDownPredicate", pushDown)
        .jdbc(URL, "accounts", new Properties());
  }
}
