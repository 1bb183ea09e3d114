package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Runs;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A snapshot's views say nothing of production's storage, and no test follows them there. */
@SparkLocal(conf = SnapshotViewsTest.STORE, autoBroadcastJoinThreshold = "4KB")
class SnapshotViewsTest {
  static final String STORE =
      "spark.hadoop.fs.store.impl=io.github.planassert.plans.SnapshotViewsTest$Store";
  private static final String FILE = "target/snapshots/views.json";
  private static final String OLD = "target/snapshots/old-views.json";
  private static final String JOIN =
      "SELECT * FROM hr.salaries a JOIN hr.salaries b ON a.id = b.id + 1 WHERE b.year = 0";

  private static String said;

  /** Stands for production's object store. */
  public static class Store extends RawLocalFileSystem {
    static final AtomicInteger USES = new AtomicInteger();

    @Override
    public URI getUri() {
      return URI.create("store:///");
    }

    @Override
    public File pathToFile(org.apache.hadoop.fs.Path path) {
      USES.incrementAndGet();
      return super.pathToFile(path);
    }
  }

  @BeforeAll
  static void export(SparkSession spark, @TempDir Path folder) throws IOException {
    String bucket = "store://" + folder + "/bucket";
    spark
        .sql("SELECT id, md5(string(id)) grade, int(least(id, 1)) year FROM range(0, 2000, 1, 1)")
        .write()
        .partitionBy("year")
        .parquet(bucket + "/now/salaries");
    spark.sql("SELECT 1L id, 2 `a/b`").write().json(bucket + "/then/salaries");
    for (String sql :
        List.of(
            "CREATE DATABASE hr",
            "USE hr",
            "CREATE TABLE staff (id BIGINT, name STRING) USING parquet",
            "CREATE TABLE teams (id BIGINT, title STRING) USING parquet",
            "CREATE TABLE gone (id BIGINT) USING parquet",
            "CREATE VIEW salaries AS SELECT /* ask payroll */ * -- or the auditor\n FROM PARQUET . `@/now/salaries`",
            "CREATE VIEW raises AS WITH old AS (SELECT t.id, t.`a/b` FROM json.`@/then/salaries` t)"
                + " SELECT /*+ BROADCAST(old) */ grade, '-- kept' note FROM salaries JOIN old USING (id)"
                + " WHERE id IN (SELECT id FROM parquet.`@/now/salaries/`)",
            "CREATE VIEW computed AS SELECT * FROM IDENTIFIER('json.`@/then/salaries`')",
            "CREATE VIEW hinted AS SELECT /*+ BROADCAST(`@/now/salaries`) */"
                + " CAST(struct(id) AS STRUCT<a: BIGINT COMMENT 'see payroll'>) comment"
                + " FROM parquet.`@/now/salaries` JOIN range(9000) USING (id)",
            "CREATE VIEW stale AS SELECT /*+ BROADCAST(parquet.`@/moved`) */ 1 one",
            "CREATE VIEW files AS SELECT length FROM binaryFile.`@/then`",
            "CREATE VIEW everyone AS SELECT * FROM staff",
            "CREATE VIEW pairs (a, b, c, d) AS SELECT * FROM staff s JOIN teams t ON s.id = t.id",
            "CREATE VIEW broken AS SELECT * FROM gone",
            "ALTER TABLE staff ADD COLUMNS (age INT)",
            "DROP TABLE gone")) {
      spark.sql(sql.replace("@", bucket));
    }
    PrintStream err = System.err;
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    System.setErr(new PrintStream(text, true, UTF_8));
    try {
      Sizes.export(spark, FILE, "hr.*");
    } finally {
      System.setErr(err);
    }
    said = text.toString(UTF_8);
    Files.writeString(
        Path.of(OLD),
        """
        {"format": 2,
         "tables": {"staff": {"format": "parquet", "schema": ["id BIGINT", "age INT"], "size": 9},
                    "parquet.`@/new`": {"format": "parquet", "schema": ["id BIGINT"], "size": 9}},
         "views": {"everyone": {"columns": ["id"], "sql": "SELECT * FROM staff -- all of them"},
                   "plain": {"sql": "SELECT * FROM parquet.`@/now/salaries`"},
                   "above": {"sql": "SELECT * FROM plain"},
                   "computed": {"sql": "SELECT * FROM IDENTIFIER('parquet.`' || '@/now/salaries`')"},
                   "optioned": {"sql": "SELECT * FROM staff WITH ('path' = '@/now/salaries')"}}}
        """
            .replace("@", bucket));
  }

  @Test
  void theFileHoldsNoLocationOrComment() {
    assertThat(Path.of(FILE))
        .content()
        .contains("by_path.salaries\"", "by_path.salaries_2", "/*+ BROADCAST(old) */", "'-- kept'")
        .doesNotContain("store:", "bucket/", "payroll", "auditor");
  }

  @Test
  void aViewThatCannotBeExportedIsNamedAndLeftOut(SparkSession spark, @TempDir Path folder) {
    assertThat(said).contains("The view hr.broken is left out", "The view hr.computed is left out");
    assertThat(Path.of(FILE)).content().contains("hr.teams").doesNotContain("broken", "computed");
    assertThatThrownBy(() -> Sizes.export(spark, folder.resolve("none.json"), "hr.broken"))
        .hasMessageContainingAll("Nothing is left", "gone");
    assertThatThrownBy(
            () -> Sizes.export(spark, folder.resolve("none.json"), "hr.gone", "hr.teams"))
        .hasMessageContaining("Cannot export hr.gone");
  }

  @Test
  void aPathsTableIsPlannedAsThePathIs(SparkSession spark) {
    assertThat(spark.sql(JOIN).queryExecution().executedPlan().toString()).contains("SortMerge");
    Store.USES.set(0);

    Runs.of(Restored.class).assertAllPassed(3);

    assertThat(Store.USES).hasValue(0);
  }

  @Test
  void anOlderFilesLocationIsNotFollowed() {
    Store.USES.set(0);

    Runs.of(Older.class).assertAllPassed(2);

    assertThat(Store.USES).hasValue(0);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FILE, conf = STORE)
  static class Restored {
    @Test
    void viewsOnPathsAreEmpty(SparkSession spark) {
      assertThat(spark.table("hr.raises").columns()).containsExactly("grade", "note");
      assertThat(spark.table("hr.salaries").count()).isZero();
      assertThat(spark.table("hr.files").count()).isZero();
      assertThatPlan(spark.table("hr.hinted")).broadcasts("by_path.salaries");
    }

    @Test
    void aFilterOnPartitionsLeavesTheSizeOfAPath(SparkSession spark) {
      assertThatPlan(spark.sql(JOIN)).usesSortMergeJoin();
      assertThatPlan(spark.table("hr.salaries").filter("year = 0"))
          .scan("by_path.salaries")
          .prunesPartitionsOn("year");
    }

    @Test
    void aStarKeepsTheViewsOwnColumns(SparkSession spark) {
      spark.sql("INSERT INTO hr.staff VALUES (1, 'Ada', 36)");
      spark.sql("INSERT INTO hr.teams VALUES (1, 'Tools')");
      Dataset<?> pairs = spark.table("hr.pairs");

      assertThat(spark.table("hr.everyone").columns()).containsExactly("id", "name");
      assertThat(pairs.columns()).containsExactly("a", "b", "c", "d");
      assertThat(pairs.first()).hasToString("[1,Ada,1,Tools]");
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + OLD, conf = STORE)
  static class Older {
    @Test
    void viewsOnLocationsFail(SparkSession spark) {
      spark.sql("SHOW TABLES").collectAsList();

      for (String view : List.of("plain", "above")) {
        assertThatThrownBy(() -> spark.table(view))
            .hasMessageContainingAll("a test never follows", "Export the snapshot again");
      }
      assertThatThrownBy(() -> spark.table("new")).hasMessageContaining("is a location");
      assertThatThrownBy(() -> spark.table("computed")).hasMessageContaining("cannot be made");
      assertThatThrownBy(() -> spark.table("optioned")).hasMessageContaining("with options");
    }

    @Test
    void aStarKeepsTheViewsOwnColumns(SparkSession spark) {
      assertThat(spark.table("everyone").columns()).containsExactly("id");
    }
  }
}
