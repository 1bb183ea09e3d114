package io.github.planassert.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import io.github.planassert.testing.UsersFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs random DDL and writes on tables over a user's folder, which must never change. */
public class UsersFilesTest {
  private static final long SEED = Long.getLong("seed", 10);
  private static final String DELTA_EXTENSION =
      "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension";
  private static final String DELTA_CATALOG =
      "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog";
  private static final String CLASS_SCRIPT = "file:target/users-files/class.sql";
  private static final String METHOD_SCRIPT = "file:target/users-files/method.sql";
  private static final Path HOME = Path.of("target/users-files").toAbsolutePath();
  private static final Path USERS = HOME.resolve("data");

  /** In each statement # is a table, and @ is the user's folder. */
  private static final List<String> WRITES =
      List.of(
          "INSERT INTO # VALUES (7, 1)",
          "INSERT INTO # VALUES (8, 3)",
          "INSERT OVERWRITE # VALUES (9, 1)");

  private static final List<String> ON_PARTITIONS =
      List.of(
          "TRUNCATE TABLE #",
          "ALTER TABLE # DROP IF EXISTS PARTITION (d = 1)",
          "ALTER TABLE # DROP IF EXISTS PARTITION (d = 2) PURGE",
          "ALTER TABLE # PARTITION (d = 1) RENAME TO PARTITION (d = 5)",
          "INSERT OVERWRITE # PARTITION (d = 2) VALUES (3)",
          "MSCK REPAIR TABLE #");
  private static final List<String> ON_ROWS =
      List.of(
          "DELETE FROM # WHERE id < 8",
          "UPDATE # SET id = id + 1",
          "MERGE INTO # t USING (SELECT 1 AS id, 1 AS d) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *");
  private static final List<String> ENDINGS =
      List.of(
          "DROP TABLE # PURGE",
          "DROP TABLE #",
          "ALTER TABLE # RENAME TO #_old",
          "DROP DATABASE shop CASCADE");

  private static Flavour flavour;
  private static Random random;
  private static Map<String, String> original;
  private static int succeeded;

  enum Flavour {
    PLAIN(Plain.class, "USING csv", ON_PARTITIONS),
    HIVE(
        Hive.class,
        "STORED AS TEXTFILE",
        ON_PARTITIONS,
        "ALTER TABLE # SET TBLPROPERTIES ('external.table.purge' = 'true')"),
    DELTA(Delta.class, "USING delta", ON_ROWS, "VACUUM # RETAIN 0 HOURS", "OPTIMIZE #"),
    ICEBERG(
        Iceberg.class,
        "USING iceberg",
        ON_ROWS,
        "CALL lake.system.expire_snapshots('#', TIMESTAMP '2999-01-01 00:00:00')",
        "CALL lake.system.rewrite_data_files(table => '#', options => map('rewrite-all', 'true'))",
        "CALL lake.system.rewrite_manifests('#')");

    final Class<?> tests;
    final String format;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> steps;

    Flavour(Class<?> tests, String format, List<String> steps, String... more) {
      this.tests = tests;
      this.format = format;
      this.steps = Stream.of(WRITES, steps, List.of(more)).flatMap(List::stream).toList();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theFolderIsTheSameAfterEveryStep(Flavour chosen) throws IOException {
    start(chosen);
    Runs.of(MakesTheFolder.class).assertAllPassed(1);
    Files.writeString(HOME.resolve("class.sql"), script("ofclass"));
    Files.writeString(HOME.resolve("method.sql"), script("ofmethod"));
    remember(UsersFolder.contents(USERS));

    Runs.of(chosen.tests).assertAllPassed(3);

    check();
    assertThat(succeeded).as("statements that Spark accepted").isGreaterThan(8);
  }

  private static void start(Flavour chosen) throws IOException {
    flavour = chosen;
    random = new Random(SEED + chosen.name().length());
    succeeded = 0;
    FileUtils.deleteDirectory(HOME.toFile());
    Files.createDirectories(USERS);
  }

  private static void remember(Map<String, String> contents) {
    original = contents;
  }

  /** Public, since scripts call it between their statements. */
  public static String check() {
    assertThat(UsersFolder.contents(USERS))
        .as("the user's folder, with seed " + SEED)
        .isEqualTo(original);
    return "";
  }

  private static String script(String name) {
    List<String> statements = new ArrayList<>();
    if (flavour == Flavour.ICEBERG) {
      statements.add("USE lake");
    } else {
      statements.add("CREATE DATABASE IF NOT EXISTS shop LOCATION '@/shop'");
      statements.add(
          flavour == Flavour.DELTA
              ? "CREATE TABLE # USING delta LOCATION '@/shop/" + name + "'"
              : "CREATE TABLE # (id INT, d INT) "
                  + flavour.format
                  + " PARTITIONED BY (d) LOCATION '@/shop/"
                  + name
                  + "'");
    }
    if (flavour == Flavour.PLAIN || flavour == Flavour.HIVE) {
      statements.add("ALTER TABLE # ADD PARTITION (d = 1) PARTITION (d = 2) LOCATION '@/link'");
    }
    statements.add(pick(WRITES));
    statements.add(
        pick(flavour == Flavour.DELTA || flavour == Flavour.ICEBERG ? flavour.steps : WRITES));
    return statements.stream()
        .map(sql -> sql.replace("#", "shop." + name).replace("@", USERS.toString()))
        .map(
            sql ->
                sql
                    + ";\nCACHE TABLE step AS SELECT java_method('"
                    + UsersFilesTest.class.getName()
                    + "', 'check');\nDROP VIEW step;\n")
        .collect(joining());
  }

  private static String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Spark may refuse a statement, as it does a rename of a partition that is gone. */
  private static void wreck(SparkSession spark, String table) {
    for (int step = 0; step < 4; step++) {
      try {
        spark.sql(pick(step < 3 ? flavour.steps : ENDINGS).replace("#", table));
        succeeded++;
      } catch (Exception refused) {
        assertThat(refused)
            .isInstanceOfAny(
                AnalysisException.class,
                UnsupportedOperationException.class,
                org.apache.spark.SparkException.class,
                org.apache.iceberg.exceptions.NamespaceNotEmptyException.class);
      }
      check();
    }
  }

  /** Writes by path, which is the test's own act. */
  @Tag("fixture")
  @SparkLocal(conf = {DELTA_EXTENSION, DELTA_CATALOG})
  static class MakesTheFolder {
    @Test
    void writes(SparkSession spark) throws IOException {
      Dataset<Row> rows =
          spark.sql("SELECT * FROM VALUES (1, 1), (2, 1), (3, 2) AS t(id, d)").coalesce(1);
      for (String name : List.of("ofclass", "ofmethod")) {
        String path = USERS.resolve("shop").resolve(name).toString();
        if (flavour == Flavour.ICEBERG) {
          new HadoopTables().create(SparkSchemaUtil.convert(rows.schema()), path);
          rows.write().format("iceberg").mode("append").save(path);
        } else {
          rows.write()
              .format(flavour == Flavour.DELTA ? "delta" : "csv")
              .partitionBy("d")
              .save(path);
        }
      }
      Files.writeString(Files.createDirectory(USERS.resolve("partition")).resolve("a.csv"), "4\n");
      Files.createSymbolicLink(USERS.resolve("link"), Path.of("partition"));
    }
  }

  abstract static class Wrecks {
    private static List<Row> rows;

    @BeforeAll
    static void readTheFixture(SparkSession spark) {
      rows = spark.table("shop.ofclass").collectAsList();
    }

    @RepeatedTest(2)
    void theClassesTable(SparkSession spark) {
      assertThat(spark.table("shop.ofclass").collectAsList())
          .containsExactlyInAnyOrderElementsOf(rows);
      wreck(spark, "shop.ofclass");
    }

    @Test
    @SparkLocal(setup = METHOD_SCRIPT)
    void theMethodsTable(SparkSession spark) {
      wreck(spark, "shop.ofmethod");
    }

    @AfterAll
    static void theClassStillHasItsRows(SparkSession spark) {
      assertThat(spark.table("shop.ofclass").collectAsList())
          .containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  @Tag("fixture")
  @SparkLocal(setup = CLASS_SCRIPT)
  static class Plain extends Wrecks {}

  @Tag("fixture")
  @SparkLocal(
      setup = CLASS_SCRIPT,
      conf = {
        "spark.sql.catalogImplementation=hive",
        "spark.hadoop.hive.exec.dynamic.partition.mode=nonstrict"
      })
  static class Hive extends Wrecks {}

  @Tag("fixture")
  @SparkLocal(
      setup = CLASS_SCRIPT,
      conf = {
        DELTA_EXTENSION,
        DELTA_CATALOG,
        "spark.databricks.delta.retentionDurationCheck.enabled=false",
        "spark.databricks.delta.snapshotPartitions=1",
        "spark.sql.sources.parallelPartitionDiscovery.parallelism=1"
      },
      shufflePartitions = 1)
  static class Delta extends Wrecks {}

  @Tag("fixture")
  @SparkLocal(
      setup = CLASS_SCRIPT,
      shufflePartitions = 1,
      conf = {
        "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type=hadoop",
        "spark.sql.catalog.lake.warehouse=target/users-files/data"
      })
  static class Iceberg extends Wrecks {}
}
