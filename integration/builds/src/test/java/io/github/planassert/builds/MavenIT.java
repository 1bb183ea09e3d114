package io.github.planassert.builds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MavenIT extends AnyBuild<MavenBuild> {
  @Override
  MavenBuild create(Path folder) throws IOException {
    return new MavenBuild(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Dmaven.surefire.debug=-Dany=flag", "-DargLine=-Xmx1g"})
  void theGuardIsOnWhateverTheFlags(String option) throws Exception {
    build.add("ProbeTest");
    build.guard("com.none");

    build.run("test", option).failsWith(GUARDS + "com.none");
  }

  @Test
  void theGuardIsOnForTestClassesInAnotherFolder() throws Exception {
    build.add("ProbeTest");
    build.guard("com.none");
    build.edit(
        "<version>3.16.0</version>",
        "<version>3.16.0</version><configuration><outputDirectory>target/other</outputDirectory></configuration>");
    build.insert("surefire", "<testClassesDirectory>target/other</testClassesDirectory>");

    build.run("test").failsWith(GUARDS + "com.none");
  }

  @Test
  void theGuardIsOnAndSparkStartsWithoutAFork() throws Exception {
    build.add("Enrich", "EnrichTest");
    build.guard("com.example");

    build.run("test", "-DforkCount=0").failsWith(NO_BASELINE);
  }

  @Test
  void surefireAloneIsGuardedAndAcceptsNothing() throws Exception {
    build.add("Enrich", "EnrichTest");
    build.guard("com.example");
    assertThat(build.run("planassert:accept").passes())
        .containsOnlyOnce("planassert: Guarded: 1 query in 1 test of 1 class. 1 baseline: 1 new.")
        .containsOnlyOnce("planassert: The report is ");
    assertThat(build.folder.resolve("target/test-classes/planassert-plugin/planassert.properties"))
        .content()
        .contains("planassert.guard=com.example")
        .doesNotContain("update", "runId", build.folder.toString());

    build.dropTheBroadcast();
    build.run("test-compile", "-DskipTests").passes();

    build
        .run("surefire:test")
        .failsWith(REGRESSION, "mvn planassert:accept", "planassert:   regression: ");
  }

  @Test
  void underAFixedArgLineSparkStartsAndBothRunnersShareAReport() throws Exception {
    build.add("Enrich", "EnrichTest");
    build.write(
        "src/test/java/com/example/EnrichIT.java",
        "package com.example; class EnrichIT extends EnrichTest {}");
    build.guard("com.example");
    build.insert("surefire", "<argLine>-XX:TieredStopAtLevel=1</argLine>");
    build.insert(
        "plugins",
        """
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId><version>3.5.6</version>
          <executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions>
        </plugin>
        <plugin><artifactId>maven-jar-plugin</artifactId><version>3.5.1</version></plugin>
        """);

    assertThat(build.run("planassert:accept").passes())
        .containsOnlyOnce("has a fixed argLine")
        .contains("<argLine>@{argLine} ");
    assertThat(build.folder.resolve("target/planassert/report.json"))
        .content()
        .contains("EnrichTest", "EnrichIT");
  }

  @Test
  void jacocoAndThePomsPropertyAreKept() throws Exception {
    build.add("ProbeTest");
    build.edit("<argLine/>", "<argLine>-Dsaid=kept</argLine>");
    build.insert(
        "plugins",
        """
        <plugin>
          <groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.13</version>
          <executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions>
        </plugin>
        """);

    assertThat(build.run("test").passes()).doesNotContain("fixed argLine");
    assertThat(build.seen()).containsEntry("said", "kept").containsEntry("tier", "1");
    assertThat(build.folder.resolve("target/jacoco.exec")).isNotEmptyFile();
  }

  @Test
  void aModuleIsNotGuardedByTheSettingsOfAnothersTests() throws Exception {
    MavenBuild guarded = module("guarded");
    guarded.add("Other");
    guarded.guard("com.none");
    guarded.insert(
        "plugins",
        """
        <plugin>
          <artifactId>maven-jar-plugin</artifactId><version>3.5.1</version>
          <executions><execution><goals><goal>test-jar</goal></goals></execution></executions>
        </plugin>
        """);
    MavenBuild user = module("user");
    user.add("ProbeTest");
    user.removePlugin();
    user.insert(
        "dependencies",
        "<dependency><groupId>com.example</groupId><artifactId>guarded</artifactId><version>1</version><type>test-jar</type><scope>test</scope></dependency>");
    MavenBuild withoutTests = module("bare");
    withoutTests.guard("com.none");
    withoutTests.removeDependency("planassert");
    MavenBuild skipped = module("skipped");
    skipped.add("Other");
    skipped.insert("planassert", "<guard>com.none</guard><skip>true</skip>");
    skipped.removeDependency("planassert");
    aggregate("guarded", "user", "bare", "skipped");

    build.run("test").passes();

    assertThat(user.seen().getProperty("classPath")).contains("guarded/target/test-classes");
  }

  @Test
  void acceptRefusesAGuardThatNoGoalTurnsOn() throws Exception {
    build.guard("com.example");
    build.remove("(?s)<executions>.*</executions>");

    build.run("planassert:accept").failsWith("the goal prepare never runs");
  }

  @Test
  void anOldSurefireIsNamed() throws Exception {
    build.add("ProbeTest");
    build.edit("3.5.6", "2.22.2");

    assertThat(build.run("test-compile").passes()).contains("2.22.2 may run none");
  }

  @Test
  void acceptBuildsAsItWasAskedTo() throws Exception {
    MavenBuild chosen = module("chosen");
    chosen.add("ProbeTest");
    chosen.insert(
        "surefire", "<argLine>@{argLine} -Dsaid=${own}-${global}-${named}-${given}</argLine>");
    module("other").write("src/test/java/Broken.java", "does not compile");
    aggregate("chosen", "other");
    String settings =
        """
        <settings>
          <profiles><profile><id>%1$s</id><properties><%1$s>%1$s</%1$s></properties></profile>
            <profile><id>named</id><properties><named>named</named></properties></profile></profiles>
          <activeProfiles><activeProfile>%1$s</activeProfile></activeProfiles>
        </settings>
        """;
    build.write("own.xml", settings.formatted("own"));
    build.write("global.xml", settings.formatted("global"));

    String output =
        build
            .run(
                "io.github.planassert:planassert-maven-plugin:0.1.0-SNAPSHOT:accept -o -s own.xml -gs global.xml -Pnamed -Dgiven=given -pl chosen -T2"
                    .split(" "))
            .passes();

    assertThat(chosen.seen()).containsEntry("said", "own-global-named-given");
    assertThat(output.split("with a thread count of 2", -1)).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatAcceptStartedEndsWithIt(boolean forcibly) throws Exception {
    build.add("EndlessTest");
    Process accept = build.start("planassert:accept");
    while (!Files.exists(build.folder.resolve("started"))) {
      assertThat(accept.waitFor(100, TimeUnit.MILLISECONDS)).as("Maven ended early").isFalse();
    }
    List<ProcessHandle> started = accept.descendants().toList();

    if (forcibly) {
      accept.destroyForcibly();
    } else {
      accept.destroy();
    }

    assertThat(started).hasSizeGreaterThanOrEqualTo(2);
    for (ProcessHandle process : started) {
      assertThat(process.onExit()).succeedsWithin(30, TimeUnit.SECONDS);
    }
  }

  private MavenBuild module(String name) throws IOException {
    MavenBuild module = new MavenBuild(build.folder.resolve(name));
    module.edit("<artifactId>sample<", "<artifactId>" + name + "<");
    return module;
  }

  private void aggregate(String... modules) throws IOException {
    build.write(
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>com.example</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging><modules><module>"
            + String.join("</module><module>", modules)
            + "</module></modules></project>");
  }
}
