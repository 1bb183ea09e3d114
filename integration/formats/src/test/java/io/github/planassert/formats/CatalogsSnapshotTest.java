package io.github.planassert.formats;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.PlanAssert;
import io.github.planassert.ScanAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.internal.spark.formats.DeltaTables;
import io.github.planassert.testing.Runs;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What a snapshot carries of Iceberg's and Delta's tables, and of catalogs other than the
 * session's.
 */
@SparkLocal(
    conf = {
      "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
      "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
      "spark.sql.catalog.lake.catalog-impl=org.apache.iceberg.inmemory.InMemoryCatalog",
      "spark.sql.catalog.shop=org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog",
      "spark.sql.catalog.shop.url=jdbc:h2:mem:catalogs;DB_CLOSE_DELAY=-1",
      "spark.sql.catalog.main=io.github.planassert.internal.spark.formats.SnapshotCatalog"
    })
class CatalogsSnapshotTest {
  private static final String FILE = "target/catalogs.json";
  private static final String VISITS =
      " SELECT id, timestamp_seconds(1767268800 + id % 3 * 86400) at FROM range(0, 999, 1, 1)";

  @BeforeAll
  static void export(SparkSession spark) {
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    spark.sql("CREATE NAMESPACE lake.web");
    spark.sql("CREATE TABLE lake.web.visits USING iceberg PARTITIONED BY (days(at)) AS" + VISITS);
    spark.sql(
        "CREATE TABLE lake.web.users USING iceberg PARTITIONED BY (bucket(4, id)) AS SELECT id FROM range(0, 9, 1, 1)");
    spark.sql("CREATE TABLE lake.web.sorted (id BIGINT) USING iceberg");
    spark.sql("ALTER TABLE lake.web.sorted WRITE ORDERED BY id");
    spark.sql(
        "CREATE TABLE lake.web.locally (id BIGINT) USING iceberg TBLPROPERTIES ('write.distribution-mode' = 'none')");
    spark.sql("ALTER TABLE lake.web.locally WRITE LOCALLY ORDERED BY id DESC");
    spark.sql("CREATE TABLE lake.web.odd (`the id` BIGINT) USING iceberg");
    spark.sql("ALTER TABLE lake.web.odd WRITE ORDERED BY `the id`");
    spark.sql("CREATE TABLE main.sales.orders USING delta AS SELECT id FROM range(0, 9, 1, 1)");
    spark.sql("CREATE TABLE shop.PUBLIC.stock (id BIGINT)");
    DeltaTables.create(
        spark,
        Identifier.of(new String[] {"default"}, "stamped"),
        StructType.fromDDL("id BIGINT, at TIMESTAMP, date DATE"),
        Map.of("date", "CAST(at AS DATE)"),
        List.of("date"),
        Map.of());
    spark.sql(VISITS).write().format("delta").mode("append").saveAsTable("stamped");
    spark.sql("USE lake.web");
    spark.sql("CREATE VIEW recent AS SELECT id FROM visits WHERE at >= '2026-01-03'");
    spark.sql("CREATE VIEW latest (who) AS SELECT id FROM recent");
    spark.conf().set("spark.sql.defaultCatalog", "lake");
    Sizes.export(
        spark, FILE, "web.*", "main.sales.*", "shop.PUBLIC.stock", "spark_catalog.default.stamped");
    spark.conf().unset("spark.sql.defaultCatalog");
    spark.sql("USE spark_catalog.default");
  }

  @Test
  void aTestPlansAsProductionDoes() {
    Runs.of(FromTheSnapshot.class).assertAllPassed(8);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE)
  static class FromTheSnapshot {
    @SparkLocal.Session SparkSession spark;

    @Test
    void hiddenPartitionsHaveTheirSizes() {
      ScanAssert day =
          assertThatPlan(
                  spark.sql(
                      "SELECT * FROM web.visits WHERE at >= '2026-01-02' AND at < '2026-01-03'"))
              .scan("visits");

      day.readsAtMost(String.valueOf(333 * 16));
      assertThatThrownBy(() -> day.readsAtMost(String.valueOf(333 * 16 - 1)))
          .hasMessageNotContaining("cannot tell");
    }

    @Test
    void aWriteIsOrderedAsInProduction() {
      copyInto("sorted").hasShuffleCount(1);
      copyInto("locally").hasNoShuffle().containsOperator("Sort");
      assertThatThrownBy(() -> copyInto("odd").hasNoShuffle())
          .hasMessageContainingAll("cannot tell", "bucketed or sorted");
    }

    @Test
    void aViewReadsItsViewsAndTables() {
      assertThatPlan(spark.sql("SELECT who FROM lake.web.latest"))
          .scan("visits")
          .prunesPartitionsOn("at")
          .readsAtMost("6KB");
    }

    @Test
    @SparkLocal(
        autoBroadcastJoinThreshold = "-1",
        conf = {
          "spark.sql.sources.v2.bucketing.enabled=true",
          "spark.sql.iceberg.planning.preserve-data-grouping=true"
        })
    void emptyBucketsSayNothingOfAShuffle() {
      assertThatThrownBy(
              () ->
                  assertThatPlan(spark.sql("SELECT id, count(*) FROM web.users GROUP BY id"))
                      .hasShuffleCount(1))
          .hasMessageContainingAll("cannot tell", "only if it has rows");
    }

    @Test
    void aGeneratedColumnPrunes() {
      assertThatPlan(
              spark.sql("SELECT * FROM spark_catalog.default.stamped WHERE at >= '2026-01-03'"))
          .scan("stamped")
          .prunesPartitionsOn("date")
          .readsAtMost("4KB");
    }

    @Test
    void anotherCatalogsTablesAreReadAndWritten() {
      spark.sql("INSERT INTO main.sales.orders VALUES (1)");
      spark.table("main.sales.orders").write().format("delta").saveAsTable("main.reports.copy");

      assertThat(spark.table("main.reports.copy").count()).isOne();
      assertThatPlan(spark.sql("SELECT * FROM web.visits JOIN main.sales.orders USING (id)"))
          .broadcasts("main.sales.orders");
    }

    @Test
    void aFormatThatCannotBeMadeDecidesNothing() {
      assertThatThrownBy(() -> assertThatPlan(spark.table("shop.PUBLIC.stock")).hasNoShuffle())
          .hasMessageContainingAll("cannot tell", "Parquet in its place");
    }

    @Test
    @TableSize(table = "visits", size = "2TB")
    @TableSize(table = "users", size = "1MB", rows = 2_000_000)
    void icebergPlansByDeclaredRowsAndNotByFiles() {
      assertThatPlan(spark.sql("SELECT * FROM lake.web.visits JOIN lake.web.users USING (id)"))
          .usesSortMergeJoin();
    }

    private PlanAssert copyInto(String table) {
      return assertThatPlans(
              spark, () -> spark.sql("INSERT INTO web." + table + " SELECT id FROM web.visits"))
          .last();
    }
  }
}
