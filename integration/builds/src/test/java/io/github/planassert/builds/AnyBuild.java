package io.github.planassert.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What holds for both plugins. */
abstract class AnyBuild<B extends Build> {
  static final String NO_BASELINE = "there is no baseline";
  static final String REGRESSION = "broadcast became sort-merge";

  /** A guard on a package without classes says this, which shows it to be on without any Spark. */
  static final String GUARDS = "no class outside the tests is in the package ";

  B build;

  abstract B create(Path folder) throws IOException;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    build = create(Files.createDirectory(folder.resolve("a project")));
  }

  @Test
  void aTestSeesTheSameClassPathResourcesHeapAndAgents() throws Exception {
    build.add("ProbeTest");
    build.write("src/test/resources/error/mine.txt", "");

    String script = Files.readString(build.script());
    build.removePlugin();
    Properties without = build.probe();
    Files.writeString(build.script(), script);
    Properties with = build.probe();

    assertThat(List.of(with.remove("tier"), with.remove("open"))).containsExactly("1", "true");
    assertThat(List.of(without.remove("tier"), without.remove("open")))
        .containsExactly("4", "false");
    assertThat(with).isEqualTo(without);
    assertThat(with.getProperty("/")).startsWith("file:");
  }

  @Test
  void eventLogsBecomeTheSizesFile() throws Exception {
    build.write(
        "my logs/app-1",
        """
        {"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart","executionId":0,"sparkPlanInfo":{\
        "nodeName":"Scan parquet sales.orders","metadata":{"Location":"InMemoryFileIndex(1 paths)[s3://a/b]","ReadSchema":"struct<id:int>"},\
        "metrics":[{"name":"size of files read","accumulatorId":7}]}}
        {"Event":"org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates","executionId":0,"accumUpdates":[[7,123456]]}
        """);

    build.run(build.readLogs("my logs")).passes();
    assertThat(build.folder.resolve("src/test/resources/production.json"))
        .content()
        .contains("sales.orders", "123456");
    build.run(build.readLogs(build.script().toString())).failsWith("is not a Spark event log");
  }

  @Test
  void aspectJStillWeaves() throws Exception {
    build.add("ProbeTest", "Weaving");
    build.write(
        "src/test/resources/META-INF/aop.xml",
        "<aspectj><aspects><aspect name='com.example.Weaving'/></aspects><weaver><include within='com.example..*'/></weaver></aspectj>");
    Path agent = Path.of(Aspect.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    build.testDependency("org.aspectj:aspectjweaver:" + agent.getParent().getFileName());
    build.jvmFlag("-javaagent:" + agent);

    assertThat(build.probe()).containsEntry("greeting", "woven").containsEntry("tier", "1");
  }

  @Test
  void sparkStartsInASmallHeapAndIsGuarded() throws Exception {
    build.add("Enrich", "EnrichTest");
    build.guard("com.example");
    build.jvmFlag("-Xmx500m");

    build.run("test").failsWith(NO_BASELINE, build.acceptGoal());
  }

  @Test
  void theFlagsOfAnArgumentFileWin() throws Exception {
    build.add("ProbeTest");
    build.write("jvm.options", "-XX:+UseSerialGC\n-XX:TieredStopAtLevel=3\n");
    build.jvmFlag("@jvm.options");

    assertThat(build.probe()).containsEntry("collector", "Copy").containsEntry("tier", "3");
  }

  @Test
  void theUsersJUnitSettingsStayAndNoOtherExtensionComesOn() throws Exception {
    addAnotherExtension();
    build.write(
        "src/test/resources/junit-platform.properties",
        "junit.jupiter.displayname.generator.default=org.junit.jupiter.api.DisplayNameGenerator$ReplaceUnderscores");

    assertThat(build.probe()).containsEntry("extension", "off");
    assertThat(build.seen().getProperty("name")).startsWith("looks around");
    build.run("test", "-Dplanassert.guard=com.none").failsWith(GUARDS + "com.none");
  }

  @Test
  void anOlderJUnitNamesTheExtensionsThatComeOn() throws Exception {
    addAnotherExtension();
    build.edit("5.14.5", "5.8.2");

    assertThat(build.run("test").passes()).contains("also turns on com.example.Other.");
    assertThat(build.seen()).containsEntry("extension", "on");
  }

  @Test
  void theUsersSettingsFileWinsAndTheCommandLineOverThat() throws Exception {
    build.add("ProbeTest");
    build.guard("com.plugin");
    build.write(
        "src/test/resources/planassert.properties",
        "\uFEFFplanassert.guard = com.file \r\nplanassert.fast=false\r\n");

    build.run("test").failsWith(GUARDS + "com.file");
    assertThat(build.probe("test", "-Dplanassert.guard=")).containsEntry("tier", "4");
  }

  @Test
  void aGuardWithoutTheLibraryFails() throws Exception {
    build.add("ProbeTest");
    build.removeDependency("planassert");
    assertThat(build.probe()).containsEntry("open", "false");

    build.guard("com.example");
    build.run("test").failsWith("io.github.planassert:planassert is not on its test class path");
  }

  @Test
  void aModuleWithoutSparkIsLeftAlone() throws Exception {
    build.add("ProbeTest");
    build.removeDependency("spark-sql_2.12");
    build.guard("com.example");

    assertThat(build.run("test").passes()).doesNotContain("Exception", "NoClassDefFoundError");
    assertThat(build.seen()).containsEntry("greeting", "plain");
  }

  @Test
  @DisabledOnOs({OS.MAC, OS.WINDOWS})
  void aHomeWithAnAccentOnASystemThatIsNotUtf8() throws Exception {
    assumeTrue(
        Files.exists(Path.of("/usr/share/i18n/locales/en_US")) || System.getenv("CI") != null,
        "The package locales is not installed.");
    build.add("Enrich", "EnrichTest");
    build.guard("com.example");
    // In a shell, since this JVM may have no way to spell such a name.
    build.launcher.addAll(
        List.of(
            "sh",
            "-ec",
            """
            home="$PWD/../$(printf 'Jos\\351')"
            mkdir "$home"
            localedef -i en_US -f ISO-8859-1 "$PWD/../en_US.ISO-8859-1"
            export LOCPATH="$PWD/.." LC_ALL=en_US.ISO-8859-1
            cp -R "$PWD" "$home/project"
            cp -R "$REPOSITORY" "$home/repository"
            export REPOSITORY="$home/repository"
            cd "$home/project"
            status=0
            "$@" || status=$?
            find src -name '*.plan'
            cd /
            rm -r "$home"
            exit $status
            """,
            "sh"));

    assertThat(build.run(build.acceptGoal()).passes())
        .contains("src/test/plans/com.example.EnrichTest/keepsMatchingRows.guard.plan");
  }

  private void addAnotherExtension() throws IOException {
    build.add("Enrich", "ProbeTest", "Other");
    build.write(
        "src/test/resources/META-INF/services/org.junit.jupiter.api.extension.Extension",
        "com.example.Other");
    build.guard("com.example");
  }
}
