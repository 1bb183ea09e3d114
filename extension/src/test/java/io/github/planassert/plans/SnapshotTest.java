package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.planassert.PlanAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A snapshot gives a test production's tables, empty, with their sizes and settings. */
@SparkLocal
class SnapshotTest {
  private static final String FILE = "target/snapshots/shop.json";

  @BeforeAll
  static void export(SparkSession spark) throws IOException {
    spark.sql("CREATE DATABASE shop");
    spark.sql(
        "CREATE TABLE shop.orders (id BIGINT COMMENT 'secret', `a b` STRUCT<c: ARRAY<CHAR(2)>, d: MAP<STRING, DECIMAL(9, 2)>>, day DATE, zone STRING) USING parquet OPTIONS (token 'secret') PARTITIONED BY (day, zone)");
    spark.sql(
        "INSERT INTO shop.orders SELECT id, NULL, date_add('2026-01-01', if(id < 3, 0, 1)), if(id = 0, NULL, 'a/b=c') FROM range(0, 3000, 1, 1)");
    spark.sql(
        "CREATE TABLE shop.items USING orc CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS AS SELECT id, md5(string(id)) label FROM range(0, 999, 1, 1)");
    spark.sql("ANALYZE TABLE shop.items COMPUTE STATISTICS FOR COLUMNS id");
    spark.sql("CREATE TABLE outside (id BIGINT) USING json");
    spark.sql("USE shop");
    spark.sql(
        "CREATE VIEW labelled (key, label) AS SELECT id, label FROM items WHERE id IN (SELECT id FROM default.outside)");
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "4KB");
    spark.conf().set("spark.sql.catalog.lake.password", "secret");
    Sizes.export(spark, FILE, "shop.*");
    Files.writeString(
        Path.of(FILE + ".broken"),
        Files.readString(Path.of(FILE))
            .replace("\"json\"", "\"bigquery\"")
            .replace("label STRING", "label HOLOGRAM"));
  }

  @Test
  void holdsNoPlaceOptionOrComment(SparkSession spark, @TempDir Path folder) throws IOException {
    assertThat(Path.of(FILE))
        .content()
        .contains("\"day=2026-01-02/zone=a%2Fb%3Dc\"", "\"max\" : \"998\"", "\"analyzed\" : false")
        .doesNotContain("secret", "file:", "warehouse");
    Sizes.export(spark, folder.resolve("again.json"), "orders", "lab*");
    assertThat(folder.resolve("again.json")).hasSameTextualContentAs(Path.of(FILE));
    Sizes.exportWithoutValues(spark, folder + "/bare.json", "*.*");
    assertThat(folder.resolve("bare.json"))
        .content()
        .contains("shop.orders", "outside")
        .doesNotContain("2026", "\"max\"");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sizes.export(spark, folder.resolve("none.json"), "shop.x*"))
        .withMessageContaining("No table fits");
  }

  @Test
  void makesTheTables() {
    Runs.of(Restored.class).assertAllPassed(5);
  }

  @Test
  void aTableThatCannotBeMadeFailsOnlyTheTestsThatUseIt() {
    Runs runs = Runs.of(Broken.class);
    assertThat(runs.passed()).isEqualTo(2);
    assertThat(runs.failures().get("unknownType"))
        .hasMessageContainingAll("shop.items", "HOLOGRAM", "setup script");
    assertThat(runs.failures().get("unknownFormat")).hasMessageContainingAll("outside", "bigquery");
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE)
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Restored {
    @SparkLocal.Session SparkSession spark;

    @Test
    void aTestMayChangeThem() {
      spark.sql("INSERT INTO shop.items VALUES (1, 'a')");
      spark.sql("DROP TABLE shop.orders");
      assertThat(spark.catalog().tableExists("shop", "orders")).isFalse();
      assertThat(spark.table("shop.items").count()).isEqualTo(1);
    }

    @Test
    void allAreThereAndEmpty() {
      assertThat(spark.sql("SHOW TABLES IN shop").collectAsList())
          .map(row -> row.getString(1))
          .containsExactly("items", "labelled", "orders");
      assertThat(spark.table("shop.labelled").columns()).containsExactly("key", "label");
      assertThat(spark.table("shop.items").count()).isZero();
      assertThat(spark.table("shop.orders").schema().apply("a b").dataType().catalogString())
          .contains("map<string,decimal(9,2)>");
    }

    @Test
    void partitionsHaveTheirOwnSizes() {
      join("true").usesSortMergeJoin().and().scan("items").usesBuckets();
      join("day = '2026-01-01'").broadcasts("orders");
      join("zone IS NULL").broadcasts("orders");
      join("day > '2026-01-01' AND zone = 'a/b=c'").usesSortMergeJoin();
      assertCannotTell(
          join("day = current_date() AND zone = 'x'")::usesBroadcastHashJoin, "a newer snapshot");
    }

    @Test
    @SparkLocal(autoBroadcastJoinThreshold = "1MB")
    void aSettingOverridesIt() {
      join("true").broadcasts("items");
    }

    @Test
    @TableSize(table = "items", size = "1KB")
    void andSoDoesASize() {
      join("true").broadcasts("items");
    }

    private PlanAssert join(String filter) {
      return assertThatPlan(
          spark.sql("SELECT * FROM shop.orders JOIN shop.items USING (id) WHERE " + filter));
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE + ".broken")
  static class Broken {
    @Test
    void anotherTable(SparkSession spark) {
      assertThatPlan(spark.table("shop.orders")).hasNoShuffle();
    }

    @Test
    void madeByHand(SparkSession spark) {
      spark.sql("CREATE TABLE outside (id BIGINT) USING parquet");
      assertThatPlan(spark.table("outside")).hasNoShuffle();
    }

    @Test
    void unknownType(SparkSession spark) {
      spark.table("shop.items");
    }

    @Test
    void unknownFormat(SparkSession spark) {
      spark.sql("INSERT INTO outside VALUES (1)");
    }
  }
}
