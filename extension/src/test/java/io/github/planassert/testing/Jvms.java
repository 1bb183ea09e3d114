package io.github.planassert.testing;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs a class in a JVM of its own, for what can happen only once or only at exit. */
public final class Jvms {
  private Jvms() {}

  public record Outcome(int exitCode, String output) {}

  /**
   * Runs {@code main} with an empty {@code work} as its working and {@code tmp} as its temporary
   * folder.
   */
  public static Outcome run(
      Path folder,
      Class<?> main,
      List<String> flags,
      Predicate<String> onClassPath,
      String... arguments)
      throws IOException, InterruptedException {
    String classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(onClassPath)
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(joining(File.pathSeparator));
    List<String> options = new ArrayList<>(flags);
    options.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
    Path log = Files.createTempFile(folder, "output", ".txt");
    ProcessBuilder builder =
        java(options, classPath, main.getName(), List.of(arguments), log)
            .directory(Files.createDirectories(folder.resolve("work")).toFile());
    // As in a bare container.
    builder.environment().put("LC_ALL", "C");
    builder.environment().keySet().removeIf(name -> name.startsWith("SPARK_"));
    Process process = builder.start();
    if (!process.waitFor(8, TimeUnit.MINUTES)) {
      process.destroyForcibly();
      throw new AssertionError("The JVM hangs:\n" + Files.readString(log));
    }
    return new Outcome(process.exitValue(), Files.readString(log));
  }

  /** This JVM's {@code java}, with all its output going to the log. */
  public static ProcessBuilder java(
      List<String> flags, String classPath, String main, List<String> arguments, Path log) {
    List<String> command =
        Stream.of(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:ReservedCodeCacheSize=256m",
                    "-XX:-UsePerfData"),
                flags,
                List.of("-cp", classPath, main),
                arguments)
            .flatMap(List::stream)
            .toList();
    return new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
  }

  /**
   * Runs a test class through the launcher, as a build does. It exits with the number of failures.
   */
  public static Outcome runTests(Path folder, Class<?> tests, String... flags)
      throws IOException, InterruptedException {
    return run(folder, Launch.class, List.of(flags), entry -> true, tests.getName());
  }

  static final class Launch {
    public static void main(String[] classes) {
      var summary = new org.junit.platform.launcher.listeners.SummaryGeneratingListener();
      var request =
          org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request()
              .selectors(
                  org.junit.platform.engine.discovery.DiscoverySelectors.selectClass(classes[0]))
              .build();
      org.junit.platform.launcher.core.LauncherFactory.create().execute(request, summary);
      summary
          .getSummary()
          .getFailures()
          .forEach(failure -> failure.getException().printStackTrace());
      System.out.println("passed " + summary.getSummary().getTestsSucceededCount());
      System.exit((int) Math.min(100, summary.getSummary().getTotalFailureCount()));
    }
  }
}
