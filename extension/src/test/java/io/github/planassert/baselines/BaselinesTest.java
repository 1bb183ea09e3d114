package io.github.planassert.baselines;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.SparkLocal;
import io.github.planassert.SqlFileTest;
import io.github.planassert.TableSizes;
import io.github.planassert.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.AssertionFailedError;

/** The life of a baseline, through real test runs. */
class BaselinesTest {
  /** The hint that the fixtures put on their join, which stands for an edit of the user's query. */
  private static String hint = "";

  @TempDir Path folder;

  @AfterEach
  void forgetHint() {
    edit("");
  }

  @Test
  void missingThenAcceptedThenChanged() throws IOException {
    Throwable missing = run(Two.class).onlyFailure();
    assertThat(missing)
        .hasMessageContainingAll(
            "2 baselines are missing",
            "both.plan",
            "both.second.plan",
            "BroadcastHashJoin INNER",
            "mvn test -Dplanassert.baselines=update -Dtest='" + getClass().getName());
    assertThat(folder.resolve("plans")).doesNotExist();
    assertThat(report()).contains("2 baselines to accept", "No baseline");

    update(Two.class).assertAllPassed(1);
    Path file = fileOf(Two.class, "both.plan");
    assertThat(file)
        .hasContent(
            """
            planassert baseline 3
            Query
              BroadcastHashJoin INNER because [size] on [facts.id = names.id]
                Scan facts reads [id]
                Scan names reads [id]
            """);
    String stored = "\uFEFF" + Files.readString(file).replace("\n", "\r\n");
    Files.writeString(file, stored);
    run(Two.class).assertAllPassed(1);
    assertThat(report()).contains("no changes", "2 unchanged");

    edit("/*+ MERGE(names) */");
    AssertionFailedError changed = (AssertionFailedError) run(Two.class).onlyFailure();
    assertThat(changed)
        .hasMessageContainingAll(
            "broadcast became sort-merge (facts with names)",
            "Why: the MERGE hint",
            "-  BroadcastHashJoin",
            "+  SortMergeJoin",
            "baselines=update");
    assertThat(
            changed.getMessage().replaceAll("(\\.java:)\\d+", "$1N").replace(folder.toString(), ""))
        .isEqualTo(
"""
Expecting the plan to match its baseline /plans/io.github.planassert.baselines.BaselinesTest$Two/both.plan, but it has changed.

  regression: BaselinesTest.java:N: broadcast became sort-merge (facts with names). No more work in all.
    Why: the MERGE hint on names decides the join, whatever the sizes.
    Try: the hints that this join had before.
  Counted as 100 GB, for want of a size: facts, names.

  --- baseline
  +++ plan
  @@ -1,5 +1,9 @@
   planassert baseline 3
   Query
  -  BroadcastHashJoin INNER because [size] on [facts.id = names.id]
  -    Scan facts reads [id]
  -    Scan names reads [id]
  +  SortMergeJoin INNER on [facts.id = names.id]
  +    Sort by [facts.id]
  +      Shuffle by [facts.id]
  +        Scan facts reads [id]
  +    Sort by [names.id]
  +      Shuffle by [names.id]
  +        Scan names reads [id]

If this plan is right, accept it and commit the file:
  mvn test -Dplanassert.baselines=update -Dtest='io.github.planassert.baselines.BaselinesTest*' -Dsurefire.failIfNoSpecifiedTests=false""");
    assertThat(changed.getExpected().getStringRepresentation()).contains("BroadcastHashJoin");
    assertThat(changed.getActual().getStringRepresentation()).contains("SortMergeJoin");
    assertThat(Files.readString(file)).isEqualTo(stored);
    assertThat(report())
        .contains(
            "Two.both has a regression",
            "**Regression**: broadcast became sort-merge",
            "```mermaid",
            ":::regression",
            "baselines=update");
    assertThat(
            new ObjectMapper()
                .readTree(folder.resolve("report/report.json").toFile())
                .at("/baselines/0/changes/0/verdict")
                .asText())
        .isEqualTo("REGRESSION");
  }

  @Test
  void theReportShowsWhatTheBranchAcceptedAndWhatHasNoTest() throws IOException {
    update(Two.class).assertAllPassed(1);
    String text = Files.readString(fileOf(Two.class, "both.plan"));
    Files.writeString(fileOf(Two.class, "deleted.plan"), text);
    Files.move(folder.resolve("plans"), folder.resolve("base"));
    edit("/*+ MERGE(names) */");
    update(Two.class).assertAllPassed(1);
    Files.writeString(fileOf(Two.class, "renamed.plan"), text);
    Files.writeString(fileOf(Two.class, "filteredOut.plan"), text);

    run(Two.class, "planassert.compareTo", folder.resolve("base").toString()).assertAllPassed(1);

    assertThat(report())
        .contains(
            "Two.both has a regression",
            "**Regression, accepted**",
            "**Why:** the MERGE hint",
            "**Baseline removed**: BaselinesTest\\$Two.deleted",
            "**New baseline**: BaselinesTest\\$Two.filteredOut");
    assertThat(report().substring(report().indexOf("no longer exists")))
        .contains("renamed.plan")
        .doesNotContain("filteredOut");
    assertThat(fileOf(Two.class, "renamed.plan")).exists();
  }

  @Test
  void anUnreadableBaselineFailsWithFileAndFix() throws IOException {
    update(Two.class).assertAllPassed(1);
    Path file = fileOf(Two.class, "both.plan");
    String whole = Files.readString(file);

    Files.writeString(file, whole.replace("Query", "<<<<<<< HEAD\nQuery"));
    assertThat(run(Two.class).onlyFailure())
        .hasMessageContainingAll("both.plan", "merge conflict marker", "baselines=update");
    update(Two.class).assertAllPassed(1);
    assertThat(file).hasContent(whole);

    Files.writeString(file, "planassert baseline 4\nnew things\n");
    assertThat(update(Two.class).onlyFailure())
        .hasMessageContainingAll("both.plan", "newer format 4", "Upgrade planassert");
    assertThat(file).content().contains("new things");
    assertThat(run(Two.class, "planassert.baselines", "yes").onlyFailure())
        .hasMessageContainingAll("\"yes\"", "\"update\"");
  }

  @Test
  void aFileOfFormat1IsComparedOnItsOwnFactsUntilItIsUpgraded() throws IOException {
    update(Two.class).assertAllPassed(1);
    Path file = fileOf(Two.class, "both.plan");
    String current = Files.readString(file);
    String released =
        "planassert baseline 1\nQuery\n  BroadcastHashJoin INNER builds [right] on [facts.id = names.id]\n    Scan facts reads [id]\n    Broadcast\n      Scan names reads [id]\n";
    Files.writeString(file, released);

    run(Two.class).assertAllPassed(1);
    edit("/*+ MERGE(names) */");
    assertThat(run(Two.class).onlyFailure()).hasMessageContaining("broadcast became sort-merge");
    assertThat(file).hasContent(released);
    edit("");
    update(Two.class).assertAllPassed(1);
    assertThat(file).hasContent(current);
    assertThat(report()).contains("no changes");
  }

  @Test
  void aRenamedTestIsComparedWithTheBaselineThatItLeft() throws IOException {
    update(Two.class).assertAllPassed(1);
    Files.move(fileOf(Two.class, "both.plan"), fileOf(Two.class, "formerName.plan"));
    edit("/*+ MERGE(names) */");

    assertThat(run(Two.class).onlyFailure())
        .hasMessageContainingAll(
            "formerName.plan, whose test is gone", "broadcast became sort-merge");
    update(Two.class).assertAllPassed(1);
    assertThat(report()).contains("Two.both has a regression", "**Regression, accepted**");
  }

  @Test
  void failOnSaysWhetherAGainFails() throws IOException {
    edit("/*+ REPARTITION(7) */");
    update(Two.class).assertAllPassed(1);
    edit("");

    assertThat(run(Two.class).onlyFailure())
        .hasMessageContainingAll("it has changed", "improvement: ");
    run(Two.class, "planassert.failOn", "regression").assertAllPassed(1);
    assertThat(report()).contains("less work", "Lock in the gains with `mvn test");
    assertThat(fileOf(Two.class, "both.plan")).content().contains("ROUND_ROBIN");
    assertThat(run(Two.class, "planassert.failOn", "worse").onlyFailure())
        .hasMessageContainingAll("\"worse\"", "\"regression\"", "\"change\"");
  }

  @Test
  void theToleranceSaysHowMuchMoreWorkPasses() {
    update(Two.class).assertAllPassed(1);
    edit("/*+ REPARTITION(70) */");

    assertThat(run(Two.class, "planassert.failOn", "regression").onlyFailure())
        .hasMessageContainingAll(
            "no worse than its baseline", "new round robin shuffle", "% more work");
    run(Two.class, "planassert.failOn", "regression", "planassert.tolerance", "100 %")
        .assertAllPassed(1);
    assertThat(run(Two.class, "planassert.tolerance", "0.5").onlyFailure())
        .hasMessageContainingAll("\"0.5\"", "such as 20%");
  }

  @Test
  void namesMustBeUnique() {
    Map<String, Throwable> failures = update(Clashes.class).failures();

    assertThat(failures.remove("repetition 1 of 1")).hasMessageContaining("Give each a name");
    assertThat(failures.remove("dynamic")).hasMessageContaining("Give each a name");
    assertThat(failures.remove("twoPlans")).hasMessageContaining("Two plans claim the baseline");
    assertThat(failures.remove("letterCase")).hasMessageContaining("only in letter case");
    assertThat(failures.remove("noQueries"))
        .hasMessageContainingAll("would test nothing", "formats");
    assertThat(failures).isEmpty();
  }

  @Test
  void eachSqlFileIsATestWithItsOwnBaseline() throws IOException {
    update(Queries.class).assertAllPassed(2);
    Files.copy(
        fileOf(Queries.class, "keeps.by-label.plan"), fileOf(Queries.class, "keeps.gone.plan"));

    run(
            Queries.class,
            Runs.PARALLEL.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toArray(String[]::new))
        .assertAllPassed(2);

    assertThat(fileOf(Queries.class, "keeps.by-label.plan"))
        .hasContent(
            """
        planassert baseline 3
        Query
          Aggregate by [countries.label]
            Shuffle by [countries.label]
              BroadcastHashJoin INNER builds [right] because [size] on [orders.country_id = countries.code]
                Scan orders reads [amount, country_id] prunes [day: open range]
                Broadcast
                  Scan countries reads [code, label]
        """);
    assertThat(fileOf(Queries.class, "keeps.monthly%2Fnotes.plan"))
        .content()
        .contains("Aggregate by [orders.note]");
    assertThat(report()).contains("2 unchanged", "keeps.gone.plan").doesNotContain("by-label");
  }

  @Test
  void aJobsBaselineHoldsNoTemporaryName() {
    update(Job.class).assertAllPassed(1);
    run(Job.class).assertAllPassed(1);

    assertThat(fileOf(Job.class, "guards.plan"))
        .hasContent(
            """
        planassert baseline 3
        Query
          Write in/orders
            Scan range(id) reads [id]
        Query
          Write out/orders
            Scan in/orders reads [id] pushes [id]
        Query
          Write run-*
            Scan out/orders reads [id]
        """);
  }

  private static void edit(String newHint) {
    hint = newHint;
  }

  private Runs update(Class<?> tests) {
    return run(tests, "planassert.baselines", "update");
  }

  private Runs run(Class<?> tests, String... pairs) {
    Map<String, String> parameters = Runs.keptIn(folder, "check");
    for (int i = 0; i < pairs.length; i += 2) {
      parameters.put(pairs[i], pairs[i + 1]);
    }
    return Runs.of(parameters, tests);
  }

  private Path fileOf(Class<?> tests, String name) {
    return folder.resolve("plans").resolve(tests.getName()).resolve(name);
  }

  private String report() throws IOException {
    return Files.readString(folder.resolve("report/report.md"));
  }

  @Tag("fixture")
  @SparkLocal
  static class Two {
    @Test
    void both(SparkSession spark) {
      assertThatPlan(
              spark.sql(
                  "SELECT " + hint + " * FROM range(99) facts JOIN range(3) names USING (id)"))
          .matchesBaseline();
      assertThatPlan(spark.range(3)).matchesBaseline("second");
    }

    @Test
    @org.junit.jupiter.api.Disabled("stands for a test that a run filters out")
    void filteredOut() {}
  }

  @Tag("fixture")
  @SparkLocal
  static class Clashes {
    @RepeatedTest(1)
    void repeated(SparkSession spark) {
      assertThatPlan(spark.range(3)).matchesBaseline();
    }

    @TestFactory
    Stream<DynamicTest> factory(SparkSession spark) {
      return Stream.of(
          dynamicTest("dynamic", () -> assertThatPlan(spark.range(3)).matchesBaseline()),
          dynamicTest("named", () -> assertThatPlan(spark.range(3)).matchesBaseline("named")));
    }

    @Test
    void twoPlans(SparkSession spark) {
      assertThatPlan(spark.range(3)).matchesBaseline();
      assertThatPlan(spark.range(3).repartition(7)).matchesBaseline();
    }

    @Test
    void letterCase(SparkSession spark) {
      assertThatPlan(spark.range(3)).matchesBaseline("q").matchesBaseline("Q");
    }

    @SqlFileTest("formats")
    void noQueries() {}
  }

  @Tag("fixture")
  @SparkLocal(setup = "shop.sql")
  @TableSizes("shop-sizes.json")
  static class Queries {
    @SqlFileTest("queries")
    void keeps(Dataset<Row> query) {
      assertThatPlan(query).matchesBaseline();
    }
  }

  @Tag("fixture")
  @SparkLocal
  static class Job {
    @Test
    void guards(SparkSession spark, @TempDir Path data) {
      assertThatPlans(
              spark,
              () -> {
                spark.range(3).write().parquet(data + "/in/orders");
                spark
                    .read()
                    .parquet(data + "/in/orders")
                    .filter("id < " + System.nanoTime())
                    .write()
                    .parquet(data + "/out/orders");
                spark
                    .read()
                    .parquet(data + "/out/orders")
                    .write()
                    .parquet(data + "/run-" + UUID.randomUUID());
              })
          .matchesBaseline();
    }
  }
}
