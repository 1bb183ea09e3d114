package io.github.planassert.builds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(
    named = "gradle",
    matches = ".+",
    disabledReason = "Name its command with -Dgradle=gradle.")
class GradleIT extends AnyBuild<GradleBuild> {
  @Override
  GradleBuild create(Path folder) throws IOException {
    GradleBuild created = new GradleBuild(folder);
    created.edit("spark-sql_2.13:4.3.0", "spark-sql_2.12:3.5.10");
    return created;
  }

  @Test
  void theManualsSetUpWorksAsPrinted() throws Exception {
    GradleBuild printed = new GradleBuild(build.folder);
    for (String script : GradleBuild.SCRIPTS) {
      assertThat(Path.of("../../docs/getting-started.md"))
          .content()
          .contains("```kotlin\n" + Files.readString(printed.folder.resolve(script)) + "```");
    }
    printed.add("Enrich", "EnrichTest");
    printed.append("planassert { guard = \"com.example\" }");

    assertThat(printed.run("acceptPlans").passes()).containsOnlyOnce("planassert: The report is ");
    printed.dropTheBroadcast();

    printed.run("test").failsWith(REGRESSION, "planassert:   regression: ");
  }

  @Test
  void theSettingsAreATestResourceAndInNoJar() throws Exception {
    build.edit("    java\n", "    java\n    `java-test-fixtures`\n");
    build.add("ProbeTest");
    build.guard("com.example");

    build.run("testClasses", "-Pplanassert.baselines=update").passes();

    Path resources = build.folder.resolve("build/resources");
    assertThat(resources.resolve("test/planassert-plugin/planassert.properties"))
        .content()
        .contains("planassert.guard=com.example")
        .doesNotContain("update", "runId", build.folder.toString());
    assertThat(resources.toFile().list()).containsExactly("test");
  }

  @Test
  void theTasksOwnSystemPropertyWins() throws Exception {
    build.add("ProbeTest");
    build.guard("com.plugin");
    build.append("tasks.test { systemProperty(\"planassert.guard\", \"com.task\") }");

    build.run("test").failsWith(GUARDS + "com.task");
  }

  @Test
  void baselinesInAFolderOfTheSettingsFileAreInputsToo() throws Exception {
    build.add("Enrich", "EnrichTest");
    build.guard("com.example");
    build.write("src/test/resources/planassert.properties", "planassert.baselineDir=plans");
    build.run("acceptPlans").passes();
    build.run("test").passes();

    Files.delete(build.folder.resolve("plans/com.example.EnrichTest/keepsMatchingRows.guard.plan"));

    build.run("test").failsWith(NO_BASELINE);
  }
}
