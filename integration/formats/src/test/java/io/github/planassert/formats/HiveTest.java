package io.github.planassert.formats;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.testing.UsersFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SparkLocal(conf = "spark.sql.catalogImplementation=hive")
class HiveTest {
  @SparkLocal.Session SparkSession spark;

  @BeforeAll
  static void createTables(SparkSession spark) {
    spark.sql(
        "CREATE TABLE logs (id BIGINT, line STRING) PARTITIONED BY (day INT) STORED AS TEXTFILE");
    spark.sql("INSERT INTO logs PARTITION (day = 1) VALUES (1, 'a')");
    spark.sql("INSERT INTO logs PARTITION (day = 2) VALUES (2, 'b')");
    spark.sql("CREATE TABLE names STORED AS PARQUET AS SELECT 1L AS id, 'n' AS name");
  }

  @Test
  @TableSize(table = "logs", size = "2TB", partitions = 2)
  @TableSize(table = "names", size = "1MB")
  void scansAndDeclaredSizes() {
    Dataset<Row> query =
        spark.sql("SELECT name FROM logs JOIN names USING (id) WHERE day = 1 AND id > 0");

    assertThatPlan(query)
        .broadcasts("names")
        .scan("logs")
        .prunesPartitionsOn("day")
        .readsOnly("id")
        .and()
        .scan("names")
        .pushesFilterOn("id");
    assertFails(
        () -> assertThatPlan(query).scan("logs").pushesFilterOn("id"),
        "Hive SerDe",
        "1.0 TiB (declared");
    assertThat(query.count()).isEqualTo(1);
  }

  @RepeatedTest(2)
  void writesAreCapturedAndNoOtherTestSeesThem() {
    assertThat(spark.table("logs").count()).isEqualTo(2);

    assertThatPlans(
            spark,
            () -> {
              spark.sql("INSERT INTO logs PARTITION (day = 3) SELECT DISTINCT * FROM names");
              spark.sql("CREATE TABLE copy STORED AS TEXTFILE AS SELECT * FROM logs");
            })
        .hasSize(2)
        .writingTo("logs")
        .single()
        .hasShuffleCount(1);

    assertThat(spark.table("copy").count()).isEqualTo(3);
    assertThat(Path.of("").toAbsolutePath())
        .isDirectoryNotContaining("glob:**/{derby.log,metastore_db,spark-warehouse}");
  }

  @Nested
  class WithFoldersOfTheUsers {
    @TempDir static Path users;
    private static SparkSession ofClass;
    private static Map<String, String> partition;

    @BeforeAll
    static void addAPartition(SparkSession spark) throws IOException {
      ofClass = spark;
      for (String name : List.of("database", "table", "partition")) {
        Files.writeString(Files.createDirectory(users.resolve(name)).resolve("a.txt"), "1\n");
      }
      spark.sql(
          "ALTER TABLE logs ADD PARTITION (day = 9) LOCATION '" + users.resolve("partition") + "'");
      spark.sql("CREATE VIEW recent AS SELECT * FROM logs WHERE day = 9");
      spark.sql("CREATE FUNCTION shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'");
      partition = UsersFolder.contents(users.resolve("partition"));
    }

    @RepeatedTest(2)
    void aTestOverwritesItsCopyAndItsOwnLocationsAreNotDropped() {
      assertThat(spark.sql("SELECT shout('a') FROM recent").collectAsList())
          .containsExactly(RowFactory.create("A"));
      ofClass.sql("INSERT OVERWRITE logs PARTITION (day = 9) VALUES (5, 'e'), (6, 'f')");
      spark.sql("CREATE DATABASE shop LOCATION '" + users.resolve("database") + "'");
      spark.sql(
          "CREATE TABLE own (id INT) STORED AS TEXTFILE LOCATION '" + users.resolve("table") + "'");
    }

    @AfterAll
    static void theFoldersSurvive() {
      assertThat(UsersFolder.contents(users.resolve("partition"))).isEqualTo(partition);
      assertThat(users.resolve("database/a.txt")).exists();
      assertThat(users.resolve("table/a.txt")).exists();
    }
  }
}
