package io.github.planassert.tpcds;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.SqlFileTest;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.testing.Jvms;
import io.github.planassert.testing.Runs;
import io.github.planassert.tpcds.inputs.TpcDsQueries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Baselines make no noise and miss nothing. */
class BaselineQualityTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeBaselines() {
    Runs.of(parameters("update"), Queries.class).assertAllPassed(103);
  }

  @Test
  void areTheSameInAnotherJvmOrderTimeZoneAndLocale() throws Exception {
    Path elsewhere = folder.resolve("elsewhere");
    Jvms.Outcome outcome =
        Jvms.runTests(
            elsewhere,
            Queries.class,
            "-Dbasedir=" + Path.of("").toAbsolutePath(),
            "-Duser.timezone=Pacific/Kiritimati",
            "-Duser.language=tr",
            "-Duser.country=TR",
            "-Dplanassert.baselines=update",
            "-Dplanassert.baselineDir=" + elsewhere.resolve("plans"),
            "-Dplanassert.reportDir=" + elsewhere,
            "-Djunit.jupiter.execution.parallel.enabled=true",
            "-Djunit.jupiter.execution.parallel.mode.default=concurrent");

    assertThat(outcome.output()).contains("passed 103");
    assertThat(TextFiles.list(folder.resolve("plans"), ".plan"))
        .hasSize(103)
        .allSatisfy(
            (name, file) ->
                assertThat(elsewhere.resolve("plans").resolve(name)).hasSameBinaryContentAs(file));
  }

  /** The released jar wrote these. */
  @Test
  void thoseOfFormat1StillPass() {
    Map<String, String> parameters = parameters("check");
    parameters.put("planassert.baselineDir", "src/test/resources/format-1");

    Runs.of(parameters, Queries.class).assertAllPassed(103);
  }

  /** Which plans a setting changes is read from Spark's approved text, not from the model. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      spark.sql.autoBroadcastJoinThreshold=-1;                   \\d\\) BroadcastHashJoin;     broadcast became sort-merge; 95
      spark.sql.optimizer.dynamicPartitionPruning.enabled=false; dynamicpruningexpression\\(.* IN; lost dynamic pruning; 80
      spark.sql.exchange.reuse=false;                            ReusedExchange|dynamicpruningexpression\\(.* IN; lost reuse|lost dynamic pruning; 80
      spark.sql.parquet.filterPushdown=false;                    PushedFilters: (\\[|.*, )(?!IsNotNull|Not|Or)[A-Z]\\w+\\(; lost pushdown; 8
      """)
  void failWhereverASettingChangesThePlan(
      String setting, String affected, String label, int leastRegressions) throws IOException {
    Map<String, String> parameters = parameters("check");
    parameters.put("setting", setting);

    Map<String, Throwable> failures = Runs.of(parameters, Queries.class).failures();

    List<String> changed =
        TpcDsQueries.all().keySet().stream()
            .filter(query -> Pattern.compile(affected).matcher(TpcDs.approvedPlan(query)).find())
            .map(query -> query + ".sql")
            .toList();
    assertThat(changed).hasSizeGreaterThan(80);
    assertThat(failures.keySet()).containsAll(changed);
    JsonNode report = new ObjectMapper().readTree(folder.resolve("report/report.json").toFile());
    assertThat(report.get("baselines"))
        .filteredOn(
            entry ->
                changed.contains(entry.get("test").asText().replaceAll(".*\\[(.*)]", "$1.sql")))
        .hasSameSizeAs(changed)
        .allSatisfy(
            entry ->
                assertThat(entry.get("changes"))
                    .as(entry.get("test").asText())
                    .anyMatch(
                        change ->
                            Pattern.compile(label)
                                .matcher(change.get("text") + " " + change.get("consequences"))
                                .find()));
    // The others lose it only on small tables.
    assertThat(report.get("baselines"))
        .filteredOn(entry -> entry.at("/changes/0/verdict").asText().equals("REGRESSION"))
        .hasSizeGreaterThanOrEqualTo(leastRegressions);
    assertThat(failures.values())
        .allSatisfy(failure -> assertThat(failure.getMessage().lines().count()).isLessThan(100));
    assertThat(folder.resolve("report/report.md")).content().hasSizeLessThan(60_000);
  }

  private static Map<String, String> parameters(String mode) {
    return Runs.keptIn(folder, mode);
  }

  @Tag("fixture")
  @TpcDs.AtScale
  static class Queries {
    @org.junit.jupiter.api.extension.RegisterExtension
    final org.junit.jupiter.api.extension.BeforeEachCallback readSetting =
        context -> setting = context.getConfigurationParameter("setting");

    private Optional<String> setting;

    @BeforeEach
    void applySetting(SparkSession spark) {
      setting.ifPresent(pair -> spark.sql("SET " + pair));
    }

    @SqlFileTest("file:" + TpcDsQueries.FOLDER)
    void keepsItsPlan(Dataset<Row> query) {
      assertThatPlan(query).matchesBaseline();
    }
  }
}
