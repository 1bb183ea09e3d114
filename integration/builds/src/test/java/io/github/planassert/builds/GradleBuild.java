package io.github.planassert.builds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Starts as the manual's set-up. */
final class GradleBuild extends Build {
  static final List<String> SCRIPTS = List.of("settings.gradle.kts", "build.gradle.kts");

  GradleBuild(Path folder) throws IOException {
    super(folder);
    for (String name : SCRIPTS) {
      write(name, Files.readString(RESOURCES.resolve("gradle/" + name)));
    }
    write(
        "gradle.properties",
        "org.gradle.configuration-cache=true\norg.gradle.daemon.idletimeout=30000\n");
  }

  void append(String text) throws IOException {
    Files.writeString(script(), text + "\n", StandardOpenOption.APPEND);
  }

  @Override
  void guard(String packages) throws IOException {
    append("planassert { guard.set(\"" + packages + "\") }");
  }

  @Override
  void jvmFlag(String flag) throws IOException {
    append("tasks.test { jvmArgs(\"" + flag + "\") }");
  }

  @Override
  void testDependency(String coordinates) throws IOException {
    append("dependencies { testImplementation(\"" + coordinates + "\") }");
  }

  @Override
  void removeDependency(String artifact) throws IOException {
    remove(".*:" + artifact + ":.*");
  }

  @Override
  void removePlugin() throws IOException {
    remove(" *id\\(\"io.github.planassert\"\\).*");
  }

  @Override
  Path script() {
    return folder.resolve("build.gradle.kts");
  }

  @Override
  String acceptGoal() {
    return "acceptPlans";
  }

  @Override
  List<String> tool() {
    return List.of(
        "sh",
        "-c",
        "exec \"$0\" -Dmaven.repo.local=\"$REPOSITORY\" \"$@\"",
        System.getProperty("gradle"));
  }

  @Override
  String[] readLogs(String logs) {
    return new String[] {"planSizes", "--logs=" + logs};
  }
}
