package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Jvms;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a new JVM can show: its start, its exit, and a long run in a small heap. */
class FreshJvmTest {
  @TempDir Path folder;

  @Test
  void needsNoFlagsLogsNothingAndLeavesNothing() throws Exception {
    Jvms.Outcome outcome = Jvms.runTests(folder, Ordinary.class);

    assertThat(outcome.output().lines().filter(line -> !line.matches("WARNING: .*|")))
        .containsExactly("passed 1");
    assertThat(folder.resolve("work")).isEmptyDirectory();
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void leavesAUsersLoggingAlone() throws Exception {
    Path logging =
        Files.writeString(
            folder.resolve("log4j2.properties"),
            "rootLogger.level = info\nrootLogger.appenderRef.own.ref = own\nappender.own.type = Console\nappender.own.name = own\nappender.own.layout.type = PatternLayout\nappender.own.layout.pattern = OWN %m%n\n");

    assertThat(
            Jvms.runTests(folder, Idle.class, "-Dlog4j2.configurationFile=" + logging.toUri())
                .output())
        .contains("OWN Running Spark version", "passed 1");
  }

  @Test
  void namesTheFlagsWhereAttachingIsForbidden() throws Exception {
    String output = Jvms.runTests(folder, Idle.class, "-XX:-EnableDynamicAgentLoading").output();
    String[] flags =
        Pattern.compile("--add-opens=\\S+")
            .matcher(output)
            .results()
            .map(java.util.regex.MatchResult::group)
            .distinct()
            .toArray(String[]::new);

    assertThat(output).contains("argLine", "passed 0");
    assertThat(
            Jvms.runTests(
                    folder,
                    Ordinary.class,
                    Stream.concat(Stream.of("-XX:-EnableDynamicAgentLoading"), Stream.of(flags))
                        .toArray(String[]::new))
                .output())
        .contains("passed 1");
  }

  @Test
  void aRunWithoutSparkLocalLoadsNoneOfSpark() throws Exception {
    List<String> loaded =
        Jvms.runTests(folder, WithoutSpark.class, "-verbose:class").output().lines().toList();

    assertThat(loaded)
        .filteredOn(line -> line.matches("passed 1|.*planassert.internal.jupiter.ClassListener .*"))
        .hasSize(2);
    assertThat(loaded)
        .filteredOn(line -> line.matches(".*] (org.apache.spark.sql.catalyst|.*Preloader).*"))
        .isEmpty();
  }

  @Test
  void exportNeedsNeitherJUnitNorAssertJ() throws Exception {
    Jvms.Outcome outcome =
        Jvms.run(
            folder,
            Export.class,
            List.of("--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"),
            entry -> !entry.matches(".*(junit|assertj|opentest4j)[^/\\\\]*\\.jar"));

    assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    assertThat(folder.resolve("work/sizes.json"))
        .content()
        .contains("\"numbers\"", "\"size\" : 80");
  }

  @Test
  @Tag("slow")
  void twoThousandTestsFitASmallHeapWithThreadsAndFilesFlat() throws Exception {
    assertThat(Jvms.runTests(folder, LongRun.class, "-Xmx512m").output()).contains("passed 2000");
  }

  @Tag("fixture")
  @SparkLocal(setup = "scripts/numbers.sql", conf = "spark.sql.globalTempDatabase=shared")
  static class Ordinary {
    @Test
    void runsAJob(SparkSession spark) {
      assertThat(spark.sparkContext().getConf().get("spark.sql.globalTempDatabase"))
          .isEqualTo("shared");
      Dataset<Row> dates =
          spark.sql(
              "SELECT DATE '2020-02-02' AS d, TIMESTAMP '1500-01-01 00:00:00' FROM numbers JOIN range(2) USING (id)");
      assertThat(dates.cache().first().getDate(0)).hasToString("2020-02-02");
      spark.stop();
    }
  }

  @Tag("fixture")
  @SparkLocal
  static class Idle {
    @Test
    void starts(SparkSession spark) {
      assertThat(spark.version()).isNotEmpty();
    }
  }

  @Tag("fixture")
  @SparkLocal(setup = "scripts/numbers.sql")
  static class LongRun {
    private static final Map<String, Long> HALFWAY = new HashMap<>();

    @RepeatedTest(2000)
    void test(SparkSession spark, RepetitionInfo repetition) throws IOException {
      int number = repetition.getCurrentRepetition();
      Dataset<Row> query = spark.table("numbers").join(spark.range(2), "id");
      assertThatPlan(query).usesBroadcastHashJoin();
      if (number % 20 == 0) {
        assertThatPlans(spark, () -> query.cache().write().saveAsTable("copy")).hasSize(1);
        assertThat(spark.streams().active()).isEmpty();
      }
      if (number % 1000 == 0) {
        long files;
        try (Stream<Path> all = Files.walk(Path.of(System.getProperty("java.io.tmpdir")))) {
          files = all.filter(Files::isRegularFile).count();
        }
        Map.of(
                "threads",
                (long) ManagementFactory.getThreadMXBean().getThreadCount(),
                "files",
                files,
                "listeners",
                (long) spark.sparkContext().listenerBus().listeners().size())
            .forEach(
                (what, now) ->
                    assertThat(now)
                        .as(what)
                        .isLessThanOrEqualTo(HALFWAY.computeIfAbsent(what, unused -> now) + 20));
      }
    }
  }

  @Tag("fixture")
  static class WithoutSpark {
    @Test
    void startsNoThread() {
      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(thread -> thread.getName().startsWith("planassert"));
    }
  }

  static final class Export {
    public static void main(String[] arguments) {
      SparkSession spark =
          SparkSession.builder().master("local[1]").config("spark.ui.enabled", false).getOrCreate();
      spark.range(10).createOrReplaceTempView("numbers");
      Sizes.export(spark, "sizes.json", "numbers");
      spark.stop();
    }
  }
}
