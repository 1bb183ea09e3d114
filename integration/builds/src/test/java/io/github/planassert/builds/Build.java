package io.github.planassert.builds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** A user's project on Spark 3.5, which does not start unless the JDK's packages are open. */
abstract class Build {
  static final Path RESOURCES = Path.of("src/test/resources");

  final Path folder;

  /** Put before each command, as a shell that changes its surroundings is. */
  final List<String> launcher = new ArrayList<>();

  final Map<String, String> environment = new HashMap<>();

  record Outcome(int exitCode, String output) {
    String passes() {
      assertThat(exitCode).as(output).isZero();
      return output;
    }

    void failsWith(String... texts) {
      assertThat(exitCode).as(output).isNotZero();
      assertThat(output).contains(texts);
    }
  }

  Build(Path folder) {
    this.folder = folder;
  }

  abstract void guard(String packages) throws IOException;

  abstract void jvmFlag(String flag) throws IOException;

  abstract void testDependency(String coordinates) throws IOException;

  abstract void removeDependency(String artifact) throws IOException;

  abstract void removePlugin() throws IOException;

  abstract Path script();

  abstract String acceptGoal();

  abstract String[] readLogs(String logs);

  abstract List<String> tool();

  Outcome run(String... arguments) throws IOException, InterruptedException {
    Process build = start(arguments);
    if (!build.waitFor(8, TimeUnit.MINUTES)) {
      build.descendants().forEach(ProcessHandle::destroyForcibly);
      build.destroyForcibly().waitFor();
    }
    return new Outcome(build.exitValue(), Files.readString(folder.resolve("log"), ISO_8859_1));
  }

  Process start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(tool());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PLANASSERT_"));
    builder.environment().put("REPOSITORY", Repository.FOLDER.toString());
    builder.environment().putAll(environment);
    return builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
  }

  /** Runs the tests, and returns what {@code ProbeTest} saw. */
  Properties probe(String... arguments) throws IOException, InterruptedException {
    Files.deleteIfExists(folder.resolve("seen.properties"));
    run(arguments.length == 0 ? new String[] {"test"} : arguments).passes();
    return seen();
  }

  Properties seen() throws IOException {
    Properties seen = new Properties();
    try (InputStream file = Files.newInputStream(folder.resolve("seen.properties"))) {
      seen.load(file);
    }
    return seen;
  }

  void add(String... samples) throws IOException {
    for (String sample : samples) {
      write(
          "src/"
              + (sample.equals("Enrich") ? "main" : "test")
              + "/java/com/example/"
              + sample
              + ".java",
          Files.readString(RESOURCES.resolve("samples/" + sample + ".java")));
    }
  }

  void dropTheBroadcast() throws IOException {
    replace(folder.resolve("src/main/java/com/example/Enrich.java"), ".hint(\"broadcast\")", "");
  }

  Path write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    return Files.writeString(folder.resolve(path), text);
  }

  void edit(String old, String replacement) throws IOException {
    replace(script(), old, replacement);
  }

  void remove(String pattern) throws IOException {
    String text = Files.readString(script());
    assertThat(text).containsPattern(pattern);
    Files.writeString(script(), text.replaceAll(pattern, ""));
  }

  private static void replace(Path file, String old, String replacement) throws IOException {
    String text = Files.readString(file);
    assertThat(text).contains(old);
    Files.writeString(file, text.replace(old, replacement));
  }
}
