package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSizes;
import io.github.planassert.testing.EventLog;
import io.github.planassert.testing.Runs;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every log here is written by Spark, from real runs. */
@SparkLocal(autoBroadcastJoinThreshold = "8KB", shufflePartitions = 2)
class EventLogsTest {
  private static final String FOLDER = "target/event-logs/";
  private static final String FILE = FOLDER + "sizes.json";
  private static final String ONE_DAY =
      "SELECT * FROM orders JOIN users USING (id) WHERE day = DATE '2026-03-0%d'";
  private static final String ROWS =
      " SELECT id, md5(string(id)) note, date_add('2026-03-01', int(id %% 4 DIV 3)) day FROM range(0, %d, 1, 1)";
  private static final ObjectMapper JSON = new ObjectMapper();

  private static String log;
  private static long usersBytes;

  @BeforeAll
  static void runInProduction(SparkSession spark, @TempDir Path root) throws IOException {
    FileUtils.deleteDirectory(new File(FOLDER));
    spark.sql(
        "CREATE TABLE users USING parquet AS SELECT id, md5(string(id)) name FROM range(0, 3000, 1, 1)");
    spark.sql("CREATE TABLE orders USING parquet PARTITIONED BY (day) AS" + ROWS.formatted(160));
    spark.sql(
        "CREATE TABLE visits USING parquet CLUSTERED BY (id) INTO 2 BUCKETS AS"
            + ROWS.formatted(3000));
    spark
        .sql(ROWS.formatted(40))
        .write()
        .partitionBy("day")
        .parquet(root + "/private-bucket/raw/clicks");
    spark.range(0, 9, 1, 1).write().json(root + "/private-bucket/old/clicks");
    spark.range(0, 9, 1, 1).write().json(root + "/private-bucket/drop/2026-03-01");
    usersBytes =
        spark.table("users").queryExecution().optimizedPlan().stats().sizeInBytes().longValue();
    spark.conf().set("spark.sql.streaming.checkpointLocation", "/private-bucket/state");
    spark.conf().set("spark.sql.company.pin", "918273");
    log =
        EventLog.of(
            spark,
            Path.of(FOLDER, "log"),
            () -> {
              spark.sql(ONE_DAY.formatted(2)).collectAsList();
              spark.sql("SELECT * FROM visits JOIN users USING (id) ORDER BY name").collectAsList();
              spark.table("users").filter("name = 'private-name'").collectAsList();
              spark.table("visits").limit(1).collectAsList();
              spark
                  .read()
                  .parquet(root + "/private-bucket/raw/clicks/day=2026-03-01")
                  .collectAsList();
              spark
                  .read()
                  .schema("id LONG")
                  .json(root + "/private-bucket/old/clicks")
                  .collectAsList();
              spark
                  .read()
                  .schema("id LONG")
                  .json(root + "/private-bucket/drop/2026-03-01")
                  .collectAsList();
            });
    Sizes.fromEventLogs(FILE, log);
  }

  @Test
  void writesWhatTheScansShowAndNothingPrivate() throws IOException {
    JsonNode tables = JSON.readTree(new File(FILE)).get("tables");

    assertThat(tables.fieldNames())
        .toIterable()
        .containsExactly("drop/2*-*-*", "old/clicks", "orders", "raw/clicks", "users", "visits");
    assertThat(tables.at("/users/size").asLong()).isEqualTo(usersBytes);
    assertThat(tables.at("/users/rows").asLong()).isEqualTo(3000);
    assertThat(tables.at("/visits/logged/rows/least").asLong()).isEqualTo(3000);
    assertThat(tables.at("/visits/buckets")).hasToString("{\"count\":2,\"by\":[\"id\"]}");
    assertThat(tables.at("/orders/schema"))
        .hasToString("[\"id BIGINT\",\"note STRING\",\"day DATE\"]");
    assertThat(tables.at("/orders/partitionedBy")).hasToString("[\"day\"]");
    assertThat(tables.get("orders").has("size")).as("no run read all of it").isFalse();
    assertThat(tables.at("/orders/logged/reads/day = ?").elements().next().get("rows").asLong())
        .isEqualTo(40);
    assertThat(Path.of(FILE))
        .content()
        .contains("8KB")
        .doesNotContain("private", "918273", "2026-03", "file:");
  }

  @Test
  void asACatalogItPlansAsProductionDid() {
    Runs.of(FromTheFile.class).assertAllPassed(4);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE)
  static class FromTheFile {
    @Test
    void aRunsFilterHasItsSizeOnAnyDate(SparkSession spark) {
      assertThatPlan(spark.sql(ONE_DAY.formatted(2))).broadcasts("orders");
      assertThatPlan(spark.sql(ONE_DAY.formatted(9)))
          .broadcasts("orders")
          .scan("orders")
          .readsAtMost("8KB");
      assertThatPlan(spark.sql("SELECT * FROM visits JOIN users USING (id)"))
          .hasShuffleCount(1)
          .usesSortMergeJoin();
    }

    @Test
    void whatNoRunReadStaysOpen(SparkSession spark) {
      Dataset<Row> sinceThen = spark.sql(ONE_DAY.formatted(2).replace("day =", "day >="));
      assertThatThrownBy(() -> assertThatPlan(sinceThen).broadcasts("orders"))
          .hasMessageContainingAll("cannot tell", "no run in the event logs");
    }

    @Test
    void aStarMayStandForMoreColumns(SparkSession spark) {
      assertThatPlan(spark.table("users").select("id")).scan("users").readsOnly("id");
      assertThatThrownBy(
              () -> assertThatPlan(spark.table("users")).scan("users").readsOnly("id", "name"))
          .hasMessageContainingAll("cannot tell", "more columns");
    }

    @Test
    void aPathHasTheSizeOfItsFolder(SparkSession spark, @TempDir Path root) {
      spark.range(1).write().parquet(root + "/raw/clicks/day=2027-01-01");
      Dataset<Row> clicks = spark.read().parquet(root + "/raw/clicks/day=2027-01-01");
      assertThatPlan(clicks.join(spark.table("users"), "id")).broadcasts("clicks");
    }
  }

  @Test
  void sizesAloneBringTheThreshold() {
    Runs.of(WithOwnTables.class).assertAllPassed(1);
  }

  @Tag("fixture")
  @TableSizes("file:" + FILE)
  static class WithOwnTables {
    @Test
    void plans(SparkSession spark) {
      spark.range(2).createOrReplaceTempView("users");
      spark.range(3).createOrReplaceTempView("visits");
      assertThatPlan(spark.sql("SELECT * FROM visits JOIN users USING (id)")).usesSortMergeJoin();
    }
  }

  @ParameterizedTest
  @CsvSource({"lz4,false", "lzf,false", "snappy,true", "zstd,true"})
  void readsEveryCodecRolledOrNot(
      String codec, String rolling, SparkSession spark, @TempDir Path root) throws IOException {
    String own =
        EventLog.of(
            spark,
            root.resolve("log"),
            () -> spark.table("users").collectAsList(),
            "compress",
            "true",
            "compression.codec",
            codec,
            "rolling.enabled",
            rolling);

    assertThat(sizesFrom(root, own).at("/tables/users/size").asLong()).isEqualTo(usersBytes);
  }

  @Test
  void readsALogInPartsInAnArchiveBesideOtherFiles(@TempDir Path root) throws IOException {
    List<String> lines = Files.readAllLines(logFile());
    try (FileSystem zip =
        FileSystems.newFileSystem(root.resolve("logs.zip"), Map.of("create", "true"))) {
      Path folder = Files.createDirectory(zip.getPath("eventlog_v2_app"));
      for (int part = 0; part < 12; part++) {
        Files.write(
            folder.resolve("events_" + (part + 1) + "_app"),
            lines.subList(part * lines.size() / 12, (part + 1) * lines.size() / 12));
      }
      Files.writeString(zip.getPath("README.txt"), "From the history server.");
    }

    assertThat(sizesFrom(root, root + "/logs.zip")).isEqualTo(JSON.readTree(new File(FILE)));
  }

  @Test
  void aLogThatIsCutOffNeverOverstatesWhatItKnows(@TempDir Path root) throws IOException {
    byte[] whole = Files.readAllBytes(logFile());
    for (int tenths = 3; tenths < 10; tenths++) {
      Path folder = Files.createDirectory(root.resolve("cut" + tenths));
      Files.write(
          folder.resolve("app.inprogress"), Arrays.copyOf(whole, whole.length / 10 * tenths));

      JsonNode users = sizesFrom(folder, folder + "/app.inprogress").at("/tables/users");
      assertThat(users.path("size").asLong(usersBytes)).isEqualTo(usersBytes);
      assertThat(users.path("rows").asLong(3000)).isEqualTo(3000);
    }
  }

  @Test
  void addsToAFileAndKeepsWhatItStates(SparkSession spark, @TempDir Path root) throws IOException {
    Path file = root.resolve("sizes.json");
    Sizes.export(spark, file, "orders");
    ObjectNode before = (ObjectNode) JSON.readTree(file.toFile());
    ((ObjectNode) before.get("tables")).putObject("users").put("size", "2TB");
    ((ObjectNode) before.get("settings")).put("spark.sql.autoBroadcastJoinThreshold", "1MB");
    JSON.writeValue(file.toFile(), before);

    JsonNode after = sizesFrom(root, log);

    assertThat(after.at("/tables/orders")).isEqualTo(before.at("/tables/orders"));
    assertThat(after.at("/tables/users/size").asText()).isEqualTo("2TB");
    assertThat(after.at("/settings/spark.sql.autoBroadcastJoinThreshold").asText())
        .isEqualTo("1MB");
    assertThat(after.at("/tables/visits/logged/rows/least").asLong()).isEqualTo(3000);
    assertThat(sizesFrom(root, log)).as("read a second time").isEqualTo(after);
  }

  @Test
  void runsThatDifferInTheThresholdDecideNoJoin(SparkSession spark) throws IOException {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "1GB");
    String other =
        EventLog.of(
            spark, Path.of(FOLDER, "other"), () -> spark.sql(ONE_DAY.formatted(1)).collectAsList());
    Sizes.fromEventLogs(FOLDER + "varying.json", log);
    Sizes.fromEventLogs(FOLDER + "varying.json", other);

    Runs.of(WithVaryingSettings.class).assertAllPassed(2);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "varying.json")
  static class WithVaryingSettings {
    @Test
    void cannotTell(SparkSession spark) {
      assertThatThrownBy(() -> assertThatPlan(spark.sql(ONE_DAY.formatted(2))).broadcasts("orders"))
          .hasMessageContainingAll("cannot tell", "differ in spark.sql.autoBroadcastJoinThreshold");
      assertThatThrownBy(
              () ->
                  assertThatPlan(spark.sql("SELECT * FROM visits JOIN users USING (id)"))
                      .usesBroadcastHashJoin())
          .hasMessageContainingAll("cannot tell", "differ in spark.sql.autoBroadcastJoinThreshold");
    }

    @Test
    @SparkLocal(autoBroadcastJoinThreshold = "8KB")
    void untilTheTestStatesIt(SparkSession spark) {
      assertThatPlan(spark.sql(ONE_DAY.formatted(2))).broadcasts("orders");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "notes.txt | 27/01/04 INFO started",
        "sizes.json | {\"tables\": {}}",
        "app.zstd | text",
        "app.lz4 | text",
        "logs.zip | text",
        "empty | ''"
      })
  void refusesWhatIsNoLogAndLeavesTheFile(String name, String content, @TempDir Path root)
      throws IOException {
    Path other = Files.writeString(root.resolve(name), content);
    Path file = Files.copy(Path.of(FILE), root.resolve("kept.json"));

    assertThatThrownBy(() -> Sizes.fromEventLogs(file.toString(), log, other.toString()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(name + " is not a Spark event log");
    assertThat(file).hasSameTextualContentAs(Path.of(FILE));
  }

  private static JsonNode sizesFrom(Path folder, String logs) throws IOException {
    Sizes.fromEventLogs(folder + "/sizes.json", logs);
    return JSON.readTree(folder.resolve("sizes.json").toFile());
  }

  private static Path logFile() {
    return new File(log).listFiles(file -> !file.isHidden())[0].toPath();
  }
}
