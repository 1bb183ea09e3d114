package io.github.planassert.checks;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.apache.spark.sql.functions.broadcast;

import io.github.planassert.PlanAssert;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableNamesTest extends Shop {
  @Test
  void catalogNamesByAnyUnambiguousEnding() {
    spark.sql("CREATE DATABASE old");
    spark.sql("CREATE TABLE old.lands (code BIGINT) USING parquet");
    spark.sql("CREATE TABLE lands (code BIGINT) USING parquet");
    PlanAssert plan = from("old.lands UNION ALL SELECT * FROM lands WHERE code > 1");

    plan.scan("default.lands")
        .pushesFilterOn("code")
        .and()
        .hasScanCount("spark_catalog.old.lands", 1)
        .hasScanCount("`old`.`lands`", 1);
    assertFails(() -> plan.scan("lands"), "ambiguous", "spark_catalog.old.lands");
    assertFails(() -> plan.hasScanCount("ands", 0), "no such table");
    assertFails(() -> plan.hasScanCount("", 0), "no such table");
  }

  @Test
  void pathsByAnyUnambiguousEnding(@TempDir Path folder) throws IOException {
    Path in = Files.createDirectories(folder.resolve("in/sales"));
    Path out = Files.createDirectories(folder.resolve("out/sales"));
    PlanAssert plan = assertThatPlan(read(in).filter("id > 1").union(read(out)));

    plan.scan("in/sales")
        .pushesFilterOn("id")
        .and()
        .hasScanCount(out.toString(), 1)
        .hasScanCount("file:" + out + "/", 1);
    assertFails(() -> plan.scan("out/sales").pushesFilterOn("id"));
    assertFails(() -> plan.scan("sales"), "ambiguous");
    assertFails(() -> plan.scan("n/sales"), "no such table");
  }

  @Test
  void aViewIsBroadcastOnlyAsAWhole() {
    spark.sql("CREATE TEMP VIEW enriched AS SELECT * FROM " + LOOKUP);
    PlanAssert plan = from("enriched JOIN customers ON customer_id = cust_id");

    plan.join("enriched", "customers").uses(SORT_MERGE).and().hasScanCount("enriched", 2);
    hinted("BROADCAST(enriched)", "enriched JOIN customers ON customer_id = cust_id")
        .broadcasts("enriched");
    assertFails(() -> plan.broadcasts("enriched"));
    assertFails(() -> plan.doesNotBroadcast("enriched"));
  }

  @Test
  void aViewNamedLikeOneOfItsTablesIsAmbiguous() {
    PlanAssert plan =
        plan("WITH countries AS (SELECT * FROM " + LOOKUP + ") SELECT * FROM countries");

    plan.broadcasts("default.countries");
    assertFails(() -> plan.broadcasts("countries"), "ambiguous");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aliasesOfACteThatIsUsedTwice(boolean adaptive) {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    PlanAssert plan =
        plan(
            "WITH u AS (SELECT cust_id, segment FROM customers) SELECT /*+ BROADCAST(b) */ * FROM u a JOIN u b ON a.cust_id = b.cust_id WHERE b.segment = 1");

    plan.broadcasts("b")
        .doesNotBroadcast("a")
        .hasScanCount("u", 2)
        .scan("b")
        .pushesFilterOn("segment");
    assertFails(() -> plan.scan("a").pushesFilterOn("segment"));
    assertFails(() -> plan.doesNotBroadcast("b"));
  }

  @Test
  void datasetsNameTheirOwnPartOfASelfJoin() {
    Dataset<Row> customers = spark.table("customers");
    Dataset<Row> retail = customers.filter("segment = 1");
    Dataset<Row> trade = customers.filter("segment = 2");
    PlanAssert plan = assertThatPlan(retail.join(broadcast(trade), "cust_id"));

    plan.broadcasts(trade)
        .doesNotBroadcast(retail)
        .hasScanCount(customers, 2)
        .hasScanCount(spark.table("customers"), 2);
    plan.join(retail, trade)
        .builds(trade)
        .and()
        .join("customers", trade)
        .and()
        .join(retail, "customers")
        .and()
        .scan(trade)
        .pushesFilterOn("segment");
    assertFails(() -> plan.broadcasts(retail));
    assertFails(() -> plan.doesNotBroadcast(trade));
    assertFails(() -> plan.hasScanCount(retail, 2));
    assertFails(
        () -> plan.doesNotBroadcast(spark.table("orders")),
        "the Dataset [order_id",
        "no such table");
  }

  @Test
  void aTableThatIsAlsoReadByItsPathIsOneTable() {
    spark.sql("CREATE TABLE lands USING parquet AS SELECT 1L AS id");
    Path folder = Path.of(planOf(spark.table("lands")).scans().get(0).table().paths().get(0));

    assertThatPlan(spark.table("lands").union(read(folder))).hasScanCount("lands", 2);
  }

  @Test
  void rowsWithoutANameGoByTheOneInMessages() {
    assertThatPlan(spark.range(3)).hasScanCount("range(id)", 1);
  }

  @Test
  void aScanIsNotCheckedWhileAnotherOfItsTableMayBeHidden() {
    Dataset<Row> lands = spark.sql("SELECT * FROM VALUES 1L, 2L AS lands(id)");
    Dataset<Row> emptied = lands.filter("id > 5").distinct();

    assertThatPlan(emptied.union(spark.table("countries").select("code")))
        .scan("countries")
        .readsOnly("code");
    assertCannotTell(
        () -> assertThatPlan(lands.union(emptied)).scan("lands"), "every scan of lands");
  }

  private Dataset<Row> read(Path folder) {
    return spark.read().schema("id BIGINT").parquet(folder.toString());
  }
}
