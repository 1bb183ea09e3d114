package io.github.planassert.session;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.testing.Runs;
import io.github.planassert.testing.UsersFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationsTest {
  private static final Path FOLDER = Path.of("target/locations").toAbsolutePath();

  /** Each case makes the table t over the user's two files, and then overwrites or drops. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (id INT) USING csv LOCATION '@/data'",
        "create table t (id int) using csv location /* here */ \"file:@/da\" 'ta/'",
        "CREATE TABLE t (id INT) USING csv LOCATION 'target/locations/data'",
        "CREATE TABLE t (id INT) USING csv LOCATION '@/link'",
        "CREATE TABLE t (id INT) USING csv LOCATION '@/nowhere/../data'",
        "CREATE TABLE t (id INT) USING csv LOCATION '@/it\\'s 100% \uD83D\uDE00'",
        "CREATE TABLE t (id INT) USING csv OPTIONS (sep ',', 'PATH' = r'@/data')",
        "SET root = @; CREATE TABLE t (id INT) USING csv LOCATION '${root}/data'",
        "CREATE TEMP VIEW t (id INT) USING csv OPTIONS (path '@/data')",
        "CREATE TABLE t (id INT) USING csv; ALTER TABLE t SET LOCATION '@/data'",
        "CREATE DATABASE d LOCATION '@'; USE d; CREATE TABLE t (id INT) USING csv LOCATION '@/data'; CREATE TABLE u USING csv AS SELECT 1 AS id",
        "CREATE DATABASE d LOCATION '@/data'; DROP DATABASE d CASCADE; CREATE TABLE t (id INT) USING csv LOCATION '@/link'",
        "INSERT OVERWRITE DIRECTORY '@/data' USING csv VALUES 5, 6; CREATE TABLE t (id INT) USING csv LOCATION '@/data'",
        "CREATE TABLE p (id INT, d INT) USING csv PARTITIONED BY (d); ALTER TABLE p ADD PARTITION (d = 1) LOCATION '@/data'; TRUNCATE TABLE p; CREATE TABLE t (id INT) USING csv LOCATION '@/link'"
      })
  @SparkLocal
  void aScriptAndItsTestsWorkOnCopies(String script) throws IOException {
    assumeTrue(
        US_ASCII.newEncoder().canEncode(script)
            || "UTF-8".equals(System.getProperty("sun.jnu.encoding")));
    Map<String, String> before = prepare(script);
    Runs.of(Overwrites.class).assertAllPassed(2);
    assertThat(UsersFolder.contents(FOLDER)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          CREATE TABLE IF NOT EXISTS shop.t (id INT) USING csv LOCATION 's3://lake/t' | the table shop.t is at s3://lake/t
          CREATE DATABASE d LOCATION 'hdfs://name/d'                       | the database d is at hdfs://name/d
          CREATE TABLE t USING csv OPTIONS (path 'abfss://lake/t')         | Remove the location
          ALTER TABLE t ADD PARTITION (d = 1) LOCATION 'gs://lake/t'       | the table t is at gs://lake/t
          CREATE TABLE t USING csv OPTIONS (path '@' 'x' + 1)              | must be one quoted string
          EXECUTE IMMEDIATE 'DROP TABLE t'                                 | could hide one
          CREATE TABLE t (id INT) USING csv LOCATION '${root}/t'           | ${root} is not set
          SELECT '${env:NO_SUCH_VARIABLE}'                                 | ${env:NO_SUCH_VARIABLE} is not set
          """)
  @SparkLocal
  void whatCannotBeCopiedIsRefused(String script, String message) throws IOException {
    prepare(script);
    assertThat(Runs.of(Overwrites.class).onlyFailure())
        .hasMessageContainingAll("setup.sql, line 1", message);
  }

  @Test
  @SparkLocal
  void globsAreCopiedAndOtherWordsAreLeftAlone() throws IOException {
    prepare(
        """
        CREATE TABLE t (id INT) USING csv OPTIONS (path '@/{data,none}/[ab].c*');
        SET empty=;
        CREATE TABLE words (location STRING COMMENT 'LOCATION \\'s3://x\\'', path STRING) USING csv;
        INSERT INTO words /* ${unset} */ SELECT 's3://x' AS location, '${empty}' AS path;
        """);
    Runs.of(Reads.class).assertAllPassed(1);
  }

  /** Two files in each folder, and beside them a dangling link and a loop. */
  private static Map<String, String> prepare(String script) throws IOException {
    FileUtils.deleteDirectory(FOLDER.toFile());
    for (String name : List.of("data", "it's 100% \uD83D\uDE00")) {
      Path data = Files.createDirectories(TextFiles.in(FOLDER, name));
      Files.writeString(data.resolve("a.csv"), "1\n");
      Files.writeString(data.resolve("b.csv"), "2\n");
    }
    Files.createSymbolicLink(FOLDER.resolve("link"), Path.of("data"));
    Files.createSymbolicLink(FOLDER.resolve("data/_dangling"), Path.of("missing"));
    Files.createSymbolicLink(FOLDER.resolve("data/_loop"), Path.of("."));
    Files.writeString(FOLDER.resolve("setup.sql"), script.replace("@", FOLDER.toString()));
    return UsersFolder.contents(FOLDER);
  }

  @Tag("fixture")
  @SparkLocal(setup = "file:target/locations/setup.sql")
  static class Overwrites {
    @RepeatedTest(2)
    void overwrites(SparkSession spark) {
      assertThat(spark.table("t").collectAsList()).hasSize(2);
      spark.sql("INSERT OVERWRITE t VALUES 9");
      assertThat(spark.table("t").collectAsList()).containsExactly(RowFactory.create(9));
    }
  }

  @Tag("fixture")
  static class Reads {
    @Test
    @SparkLocal(setup = "file:target/locations/setup.sql")
    void reads(SparkSession spark) {
      assertThat(spark.table("t").inputFiles())
          .hasSize(2)
          .allMatch(file -> file.contains("/external/"));
      assertThat(spark.table("words").first().getString(0)).isEqualTo("s3://x");
    }
  }

  @Nested
  @SparkLocal
  class FromBeforeAll {
    @TempDir static Path outside;

    @BeforeAll
    static void create(SparkSession spark) throws IOException {
      Files.writeString(Files.createDirectory(outside.resolve("sized")).resolve("a.csv"), "1\n");
      spark.sql("CREATE TABLE g (id INT) USING csv OPTIONS (path '" + outside + "/*/*.csv')");
      if (SparkVersion.isAtLeast(4, 0)) {
        spark.sql("DECLARE VARIABLE v INT DEFAULT 1");
      }
    }

    @Test
    void aTableOnAGlobIsRead(SparkSession spark) {
      assertThat(spark.table("g").count()).isEqualTo(1);
    }

    @RepeatedTest(2)
    void variablesAreCopied(SparkSession spark) {
      assumeTrue(SparkVersion.isAtLeast(4, 0));
      assertThat(spark.sql("SELECT v").first().getInt(0)).isEqualTo(1);
      spark.sql("SET VARIABLE v = 2");
    }
  }
}
