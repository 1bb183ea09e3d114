package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.testing.Runs;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

class MisuseTest {
  @Test
  void eachMistakeGetsOneClearErrorAndHarmsNoOtherTest() {
    Runs run = Runs.of(Mistakes.class);
    Map<String, Throwable> failures = run.failures();

    assertThat(run.passed()).isEqualTo(2);
    assertThat(failures.remove("threshold"))
        .hasMessageContainingAll(
            "Mistakes.threshold", "autoBroadcastJoinThreshold=lots", "such as 10MB");
    assertThat(failures.remove("partitions"))
        .hasMessageContainingAll("spark.sql.shuffle.partitions=0", "positive");
    assertThat(failures.remove("confWithoutValue"))
        .hasMessageContainingAll("\"spark.sql.cbo.enabled\"", "key=value");
    assertThat(failures.remove("misspeltKey"))
        .hasMessageContaining("Did you mean spark.sql.autoBroadcastJoinThreshold?");
    assertThat(failures.remove("master")).hasMessageContaining("planassert.master");
    assertThat(failures.remove("contextSetting"))
        .hasMessageContainingAll("Spark cannot start", "no.such.Serializer");
    assertThat(failures.remove("extension"))
        .hasMessageContainingAll("no.such.Extension", "class path");
    assertThat(failures.remove("missingScript"))
        .hasMessageContainingAll("\"none.sql\" is not on the class path", "file:");
    assertThat(failures.remove("missingFile"))
        .hasMessageContainingAll("file:none.sql", "does not exist");
    assertThat(failures.remove("brokenScript"))
        .hasMessageContainingAll("scripts/broken.sql, line 5", "`nowhere` cannot be found");
    assertThat(failures.remove("size"))
        .hasMessageContainingAll("\"orders\"", "\"-2TB\" is negative");
    assertThat(failures.remove("rows")).hasMessageContaining("rows is negative");
    assertThat(failures.remove("twoSizes")).hasMessageContainingAll("ambiguous", "two sizes");
    assertThat(failures.remove("settingsClass"))
        .hasMessageContainingAll("configuredBy", "constructor without parameters");
    assertThat(failures.remove("classDatasetUnderOtherSetting"))
        .hasMessageContainingAll(
            "session of the test class", "spark.sql.autoBroadcastJoinThreshold=-1");
    assertThat(failures.remove("classDatasetUnderOtherSize")).hasMessageContaining("a size for t");
    assertThat(failures.remove("windows")).hasMessageContainingAll("winutils.exe", "WSL");
    assertThat(failures).isEmpty();
  }

  @Test
  void aFieldOfAnotherTypeIsRefused() {
    assertThat(Runs.of(WrongField.class).onlyFailure())
        .hasMessageContainingAll("WrongField.spark", "must be a SparkSession");
  }

  @Test
  void anotherMasterComesFromTheConfiguration() {
    Runs.of(Map.of("planassert.master", "local[1]"), OnOneCore.class).assertAllPassed(1);
  }

  @Tag("fixture")
  @SparkLocal
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Mistakes {
    private static Dataset<Long> ofTheClass;

    @BeforeAll
    static void makeDataset(SparkSession spark) {
      ofTheClass = spark.range(3);
    }

    @Test
    @SparkLocal(autoBroadcastJoinThreshold = "lots")
    void threshold() {}

    @Test
    @SparkLocal(shufflePartitions = 0)
    void partitions() {}

    @Test
    @SparkLocal(conf = "spark.sql.cbo.enabled")
    void confWithoutValue() {}

    @Test
    @SparkLocal(conf = "spark.sql.autoBroadcastJoinTreshold=1")
    void misspeltKey() {}

    @Test
    @SparkLocal(conf = "spark.master=yarn")
    void master() {}

    @Test
    @SparkLocal(conf = "spark.serializer=no.such.Serializer")
    void contextSetting() {}

    @Test
    @SparkLocal(conf = "spark.sql.extensions=no.such.Extension")
    void extension() {}

    @Test
    @SparkLocal(setup = "none.sql")
    void missingScript() {}

    @Test
    @SparkLocal(setup = "file:none.sql")
    void missingFile() {}

    @Test
    @SparkLocal(setup = "scripts/broken.sql")
    void brokenScript() {}

    @Test
    @TableSize(table = "orders", size = "-2TB")
    void size() {}

    @Test
    @TableSize(table = "orders", size = "2TB", rows = -1)
    void rows() {}

    @Test
    @TableSize(table = "t", size = "1")
    @TableSize(table = "T", size = "2")
    void twoSizes() {}

    @Test
    @SparkLocal(configuredBy = NeedsArgument.class)
    void settingsClass() {}

    @Test
    void classDatasetUnderEqualSettings() {
      assertThatPlan(ofTheClass).hasNoShuffle();
    }

    @Test
    @SparkLocal(autoBroadcastJoinThreshold = "-1")
    void classDatasetUnderOtherSetting() {
      assertThatPlan(ofTheClass).hasNoShuffle();
    }

    @Test
    @TableSize(table = "t", size = "1GB")
    void classDatasetUnderOtherSize() {
      assertThatPlan(ofTheClass).hasNoShuffle();
    }

    @Test
    void windows() throws IOException {
      // Hadoop's words on Windows.
      throw new IOException(
          new java.io.FileNotFoundException("HADOOP_HOME and hadoop.home.dir are unset."));
    }

    @Test
    void zLastTestIsUnharmed(SparkSession spark) {
      assertThat(spark.range(5).count()).isEqualTo(5);
      assertThat(spark.catalog().tableExists("a")).isFalse();
    }
  }

  record NeedsArgument(String value) implements Consumer<SparkConf> {
    @Override
    public void accept(SparkConf conf) {
      conf.set("spark.key", value);
    }
  }

  @Tag("fixture")
  @SparkLocal
  static class WrongField {
    @SparkLocal.Session String spark;

    @Test
    void neverRuns() {}
  }

  @Tag("fixture")
  static class OnOneCore {
    @Test
    @SparkLocal
    void runs(SparkSession spark) {
      assertThat(spark.sparkContext().master()).isEqualTo("local[1]");
      assertThat(spark.conf().get("spark.sql.shuffle.partitions")).isEqualTo("200");
      assertThat(spark.conf().get("spark.sql.adaptive.enabled")).isEqualTo("true");
    }
  }
}
