package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.testing.Jvms;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BareMachineTest {
  @Test
  void withoutAHostNameOrALocaleABaselineIsWrittenAndFound(@TempDir Path folder) throws Exception {
    String noHosts =
        "-Djdk.net.hosts.file="
            + Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");

    assertThat(
            Jvms.runTests(folder, Umlauts.class, noHosts, "-Dplanassert.baselines=update").output())
        .contains("passed 1");
    assertThat(Jvms.runTests(folder, Umlauts.class, noHosts).output()).contains("passed 1");

    assertThat(TextFiles.list(folder.resolve("work/src/test/plans"), "").keySet())
        .singleElement()
        .asString()
        .contains("größe");
    assertThat(folder.resolve("work/target/planassert/report.json"))
        .content(UTF_8)
        .contains("größe")
        .doesNotContain("\uFFFD", "?");
  }

  @Tag("fixture")
  @SparkLocal
  static class Umlauts {
    @Test
    void plans(SparkSession spark) {
      assertThatPlan(spark.range(3).repartition(2)).matchesBaseline("größe");
      assertThat(spark.range(3).count()).isEqualTo(3);
    }
  }
}
