package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.planassert.SparkLocal;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.internal.spark.session.SqlScript;
import io.github.planassert.internal.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SparkLocal
class ScriptsTest {
  @SparkLocal.Session SparkSession spark;
  @TempDir Path folder;

  @Test
  void splitsOnlyWhereSparkWould() throws IOException {
    String script =
        "\uFEFF-- one; 'comment\r\nCREATE TEMP VIEW v AS /* a; /* nested; */ b; */ SELECT 'x;\\';\uD83D\uDE00' AS `a;b`, r'\\' AS raw, \"ß;\" AS q;;\r\n\r\nselect /*+ COALESCE(1) */ concat(`a;b`, raw, q, '\r\n') from v; -- the end";

    Dataset<Row> last = run(script);

    assertThat(last.first().getString(0)).isEqualTo("x;';\uD83D\uDE00\\ß;\n");
    assertThatPlan(last).containsOperator("Coalesce");
  }

  @Test
  void aCompoundStatementKeepsItsSemicolons() throws IOException {
    assumeTrue(SparkVersion.isAtLeast(4, 1));

    assertThat(
            run("BEGIN CREATE TABLE a (id INT) USING parquet; CREATE TABLE b (id INT) USING parquet; END;\nSELECT * FROM a, b")
                .columns())
        .hasSize(2);
  }

  @Test
  void badScriptsNameFileLineAndCause() throws IOException {
    assertThatThrownBy(() -> run("SELECT 1;\n\nSELECT\n1 1 1"))
        .hasMessageContainingAll("s.sql, line 4", "Syntax error");
    assertThatThrownBy(() -> run("SELECT 1;\nSELECT 'open;\nSELECT 2"))
        .hasMessageContaining("s.sql, line 2");
    assertThatThrownBy(() -> run("SELECT 1;\n/* open\nSELECT 2;"))
        .hasMessageContainingAll("s.sql, line 2", "never closed");
    assertThatThrownBy(() -> run("-- nothing\n;")).hasMessageContaining("holds no SQL statement");
    Path utf16 =
        Files.writeString(
            folder.resolve("wide.sql"), "SELECT 1", java.nio.charset.StandardCharsets.UTF_16LE);
    assertThatThrownBy(() -> TextFiles.read(utf16))
        .hasMessageContainingAll("wide.sql", "Save it as UTF-8");
    Path huge = Files.write(folder.resolve("huge.sql"), new byte[33 << 20]);
    assertThatThrownBy(() -> TextFiles.read(huge)).hasMessageContaining("limit of 32 MiB");
  }

  private Dataset<Row> run(String text) throws IOException {
    return new SqlScript("s.sql", TextFiles.read(Files.writeString(folder.resolve("s.sql"), text)))
        .run(spark);
  }
}
