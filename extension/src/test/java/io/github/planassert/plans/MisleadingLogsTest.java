package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSizes;
import io.github.planassert.testing.EventLog;
import io.github.planassert.testing.Runs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real runs whose scans, taken at their word, give a wrong table or a wrong verdict. */
@SparkLocal(autoBroadcastJoinThreshold = "8KB", shufflePartitions = 2)
class MisleadingLogsTest {
  private static final String FOLDER = "target/misleading-logs/";
  private static final String FILE = FOLDER + "sizes.json";
  private static final String ROWS = " SELECT id, md5(string(id)) note FROM range(0, %d, 1, 1)";
  private static final String ONE_DAY = "(SELECT * FROM days WHERE day = DATE '2026-03-0%d')";

  @BeforeAll
  static void runInProduction(SparkSession spark, @TempDir Path root) throws IOException {
    FileUtils.deleteDirectory(new File(FOLDER));
    spark.sql("CREATE DATABASE shop");
    spark.sql("CREATE TABLE shop.users USING parquet AS" + ROWS.formatted(2000));
    spark.sql("CREATE TABLE counted USING parquet AS" + ROWS.formatted(5));
    spark.sql("CREATE TABLE prices USING parquet AS SELECT 1 `net, gross`");
    spark.sql(
        "CREATE TABLE days USING parquet PARTITIONED BY (day) AS SELECT *, DATE '2026-03-01' day FROM shop.users");
    analyzeThenReplace(spark, "grown", root, 5, 2000);
    analyzeThenReplace(spark, "shrunk", root, 2000, 5);
    spark.range(0, 9, 1, 1).write().option("header", true).csv(root + "/rates");
    spark.range(0, 9, 1, 1).write().parquet(root + "/users");
    assertThat(withUsers(spark, "grown").queryExecution().executedPlan().toString())
        .contains("BroadcastHashJoin");
    assertThat(withUsers(spark, "shrunk").queryExecution().executedPlan().toString())
        .contains("SortMergeJoin");
    Sizes.fromEventLogs(
        FILE,
        EventLog.of(
            spark,
            Path.of(FOLDER, "log"),
            () -> {
              withUsers(spark, "grown").collectAsList();
              withUsers(spark, "shrunk").collectAsList();
              spark.sql("SELECT * FROM " + ONE_DAY.formatted(2)).collectAsList();
              spark.table("counted").count();
              spark.table("prices").collectAsList();
              spark.read().option("header", true).csv(root + "/rates").collectAsList();
              spark.read().parquet(root + "/users").collectAsList();
            }));
  }

  @Test
  void writesTheColumnsThatTheTablesHave() throws IOException {
    JsonNode tables = new ObjectMapper().readTree(new File(FILE)).get("tables");

    assertThat(tables.fieldNames())
        .toIterable()
        .containsExactly(
            "counted", "days", "grown", "prices", "rates", "shop.users", "shrunk", "users/");
    assertThat(tables.at("/rates/format").asText()).isEqualTo("csv");
    assertThat(tables.at("/rates/schema")).hasToString("[\"id STRING\"]");
    assertThat(tables.at("/prices/schema")).hasToString("[\"`net, gross` INT\"]");
  }

  @Test
  void noVerdictIsWrong() {
    Runs.of(AsACatalog.class).assertAllPassed(2);
    Runs.of(WithOwnTables.class).assertAllPassed(2);
  }

  /** That is why a join's strategy in a log may widen a range, but never narrows one. */
  @Test
  void aHintLooksLikeMissingStatistics(SparkSession spark, @TempDir Path root) throws IOException {
    for (String table : new String[] {"analyzed", "bare"}) {
      spark.sql(
          "CREATE TABLE " + table + " USING parquet PARTITIONED BY (day) AS SELECT 1L id, 1 day");
    }
    spark.sql("ANALYZE TABLE analyzed COMPUTE STATISTICS");
    Sizes.fromEventLogs(
        root + "/sizes.json",
        EventLog.of(
            spark,
            root.resolve("log"),
            () -> {
              withUsers(spark, "(SELECT /*+ MERGE */ * FROM analyzed)").collectAsList();
              withUsers(spark, "bare").collectAsList();
            }));
    JsonNode tables =
        new ObjectMapper().readTree(root.resolve("sizes.json").toFile()).get("tables");

    assertThat(tables.get("analyzed")).isNotNull().isEqualTo(tables.get("bare"));
    assertThatPlan(withUsers(spark, "analyzed")).usesBroadcastHashJoin();
    assertThatPlan(withUsers(spark, "bare")).usesSortMergeJoin();
  }

  @Test
  void aLogInPlaceOfTheFileIsRefused() {
    String log = new File(FOLDER, "log").listFiles(file -> !file.isHidden())[0].toString();

    assertThatThrownBy(() -> Sizes.main(new String[] {"--from-logs", log, log}))
        .hasMessageContaining("Name the sizes file first");
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE)
  static class AsACatalog {
    @Test
    void anEmptyDaySaysNothingOfOthers(SparkSession spark) {
      assertThatThrownBy(
              () -> assertThatPlan(withUsers(spark, ONE_DAY.formatted(1))).broadcasts("days"))
          .hasMessageContaining("cannot tell");
    }

    @Test
    void aTableThatWasOnlyCountedIsThere(SparkSession spark) {
      assertThatPlan(spark.sql("SELECT count(*) FROM counted")).scan("counted").readsAtMost("8KB");
    }
  }

  @Tag("fixture")
  @TableSizes("file:" + FILE)
  static class WithOwnTables {
    @Test
    void staleStatisticsDecideNothing(SparkSession spark) {
      spark.sql("CREATE DATABASE shop");
      for (String table : new String[] {"shop.users", "grown", "shrunk"}) {
        spark.sql("CREATE TABLE " + table + " (id BIGINT, note STRING) USING parquet");
      }
      assertThatThrownBy(() -> assertThatPlan(withUsers(spark, "grown")).usesSortMergeJoin())
          .hasMessageContainingAll("cannot tell", "out of date");
      assertThatThrownBy(() -> assertThatPlan(withUsers(spark, "shrunk")).usesBroadcastHashJoin())
          .hasMessageContainingAll("cannot tell", "out of date");
    }

    @Test
    void aTableDoesNotTakeTheSizeOfAPathOfItsName(SparkSession spark) {
      spark.sql("CREATE TABLE users (id BIGINT) USING parquet");
      Dataset<Long> large = Sizes.assume(spark.range(2), "2TB");
      assertThatThrownBy(
              () -> assertThatPlan(large.join(spark.table("users"), "id")).usesBroadcastHashJoin())
          .hasMessageContaining("cannot tell");
    }
  }

  private static Dataset<Row> withUsers(SparkSession spark, String table) {
    return spark.sql("SELECT * FROM " + table + " JOIN shop.users USING (id)");
  }

  private static void analyzeThenReplace(
      SparkSession spark, String table, Path root, int rows, int later) {
    spark.sql(
        "CREATE TABLE "
            + table
            + " USING parquet LOCATION '"
            + root.resolve(table).toUri()
            + "' AS"
            + ROWS.formatted(rows));
    spark.sql("ANALYZE TABLE " + table + " COMPUTE STATISTICS NOSCAN");
    spark
        .sql(ROWS.formatted(later))
        .write()
        .mode("overwrite")
        .parquet(root.resolve(table).toString());
    spark.catalog().refreshTable(table);
  }
}
