package io.github.planassert.plans;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.snapshot.Snapshot;
import io.github.planassert.internal.spark.snapshot.SnapshotExport;
import io.github.planassert.internal.spark.snapshot.SnapshotText;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the export takes from production, and how little it asks of it. */
@SparkLocal
class ExportTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @SparkLocal.Session SparkSession spark;
  @TempDir Path folder;

  @Test
  void takesEverySettingThatCannotHoldASecret() throws IOException {
    spark.sql("CREATE TABLE t (id INT) USING parquet");
    spark.conf().set("spark.sql.optimizer.disableHints", "true");
    spark.conf().set("spark.sql.storeAssignmentPolicy", "LEGACY");
    spark.conf().set("spark.sql.files.maxPartitionBytes", "128MB");
    spark.conf().set("spark.sql.columnNameOfCorruptRecord", "hunter2");
    spark.conf().set("spark.sql.company.pin", "1234");

    assertThat(export("t").get("settings").fieldNames())
        .toIterable()
        .contains(
            "spark.sql.optimizer.disableHints",
            "spark.sql.storeAssignmentPolicy",
            "spark.sql.session.timeZone")
        .doesNotContain(
            "spark.sql.files.maxPartitionBytes",
            "spark.sql.columnNameOfCorruptRecord",
            "spark.sql.company.pin");
  }

  @Test
  void leavesOutWhatIsExcludedAndRefusesAnExclusionThatFitsNothing() throws IOException {
    Stream.of("orders", "tmp_a", "tmp_b")
        .forEach(name -> spark.sql("CREATE TABLE " + name + " (id INT) USING parquet"));

    assertThat(export("*", "!tmp_*").get("tables").fieldNames())
        .toIterable()
        .containsExactly("orders");
    assertThatThrownBy(() -> export("*", "!temp_*")).hasMessageContaining("\"!temp_*\" fits none");
  }

  @Test
  void replacesNoFileButASizesFile() throws IOException {
    spark.sql("CREATE TABLE t (id INT) USING parquet");
    Path script = Files.writeString(folder.resolve("job.py"), "tables = []");
    Files.writeString(folder.resolve("snapshot.json"), "<<<<<<< ours\n{\"tables\": {");

    assertThatThrownBy(() -> Sizes.export(spark, script, "t"))
        .hasMessageContaining("job.py is not a sizes file");
    assertThat(script).hasContent("tables = []");
    assertThat(export("t").get("tables").has("t")).isTrue();
  }

  @Test
  void writesAPathOnItsOwnFileSystem() throws IOException {
    spark.sql("CREATE TABLE t (id INT) USING parquet");
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("all.zip"), Map.of("create", "true"))) {
      Path inZip = zip.getPath(folder.toUri().getPath(), "sizes.json");

      Sizes.export(spark, inZip, "t");

      assertThat(Files.readString(inZip)).contains("id INT");
      assertThat(folder.resolve("sizes.json")).doesNotExist();
    }
  }

  @Test
  void listsNoFilesWhereTheCatalogHasSizes() throws IOException {
    for (String table : List.of("flat", "days")) {
      spark.sql(
          "CREATE TABLE "
              + table
              + " USING parquet "
              + (table.equals("days") ? "PARTITIONED BY (day)" : "")
              + " AS SELECT id, id % 2 day FROM range(0, 9, 1, 1)");
    }
    spark.sql("ANALYZE TABLE flat COMPUTE STATISTICS NOSCAN");
    JsonNode listed = export("*").get("tables");
    spark.sql("ANALYZE TABLE days PARTITION (day) COMPUTE STATISTICS NOSCAN");
    FileUtils.cleanDirectory(
        new File(
            URI.create(
                spark
                    .sharedState()
                    .externalCatalog()
                    .getTable("default", "days")
                    .location()
                    .toString())));
    spark.catalog().refreshTable("flat");
    SparkObject discovered =
        SparkObject.module("org.apache.spark.metrics.source.HiveCatalogMetrics")
            .get("METRIC_FILES_DISCOVERED");
    long before = discovered.number("getCount");

    assertThat(export("*").get("tables")).isEqualTo(listed);
    assertThat(discovered.number("getCount")).isEqualTo(before);
  }

  @Test
  void givesUpTheLongestListOfPartitionsToStayWithinTheLimit() {
    spark.sql(
        "CREATE TABLE many USING parquet PARTITIONED BY (day) AS SELECT id, id day FROM range(0, 30, 1, 1)");
    spark.sql("CREATE TABLE few USING parquet PARTITIONED BY (zone) AS SELECT 1 id, 1 zone");
    Snapshot snapshot = SnapshotExport.of(spark, List.of("*"), true);
    int whole = SnapshotText.print(snapshot, Integer.MAX_VALUE).length();

    assertThat(SnapshotText.print(snapshot, whole - 1))
        .contains("zone=1", "\"many\"")
        .doesNotContain("day=");
    assertThatThrownBy(() -> SnapshotText.print(snapshot, 100))
        .hasMessageContaining("Nothing was written");
  }

  private JsonNode export(String... tables) throws IOException {
    Sizes.export(spark, folder + "/snapshot.json", List.of(tables));
    return JSON.readTree(folder.resolve("snapshot.json").toFile());
  }
}
