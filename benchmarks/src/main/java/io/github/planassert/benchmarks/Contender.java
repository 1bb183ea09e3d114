package io.github.planassert.benchmarks;

import io.github.planassert.plugins.JvmFlags;
import io.github.planassert.plugins.SettingsFile;
import io.github.planassert.plugins.TestClassPath;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One way to run a workload, in a JVM of its own. */
enum Contender {
  SPARK_LOCAL("WithPlanassert", false, ""),
  SPARK_LOCAL_WITH_PLUGIN("WithPlanassert", true, ""),
  SHARED_SESSION("WithSharedSession", false, ""),
  SHARED_SESSION_WITH_PLUGIN("WithSharedSession", true, ""),
  SHARED_SESSION_GUARDED("WithSharedSession", true, Contender.class.getPackageName() + ".jobs"),
  TESTING_BASE("WithTestingBase", false, "");

  private static final String QUIET =
      """
      rootLogger.level = error
      rootLogger.appenderRef.c.ref = c
      appender.c.type = Console
      appender.c.name = c
      """;

  private final String testClass;
  private final boolean hasPlugin;
  private final String guard;

  Contender(String testClass, boolean hasPlugin, String guard) {
    this.testClass = testClass;
    this.hasPlugin = hasPlugin;
    this.guard = guard;
  }

  /** The time of the whole JVM. A guarded one accepts its plans first, which is not timed. */
  double seconds(Workload workload, Path folder) throws IOException, InterruptedException {
    Path plans = folder.resolve(workload + "-plans");
    if (!guard.isEmpty() && !Files.exists(plans)) {
      run(workload, folder, plans, "update");
    }
    return run(workload, folder, plans, "check");
  }

  private double run(Workload workload, Path folder, Path plans, String mode)
      throws IOException, InterruptedException {
    Path run = Files.createTempDirectory(Files.createDirectories(folder), "run");
    Path resources = Files.createDirectory(run.resolve("resources"));
    Map<String, String> properties = new HashMap<>(workload.settings);
    properties.put("workload", workload.name());
    properties.put("planassert.baselines", mode);
    properties.put("planassert.baselineDir", plans.toString());
    boolean ownSession = !testClass.equals("WithPlanassert");
    if (ownSession) {
      Files.writeString(resources.resolve("log4j2.properties"), QUIET);
    }

    List<File> classPath = new ArrayList<>(List.of(resources.toFile()));
    Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .forEach(entry -> classPath.add(new File(entry)));
    JvmFlags flags = JvmFlags.on(new TestClassPath(classPath)).orElseThrow();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    properties.forEach((key, value) -> command.add("-D" + key + "=" + value));
    if (ownSession || hasPlugin) {
      command.addAll(flags.opens(Runtime.version().feature()));
    }
    if (hasPlugin) {
      command.addAll(flags.forSpeed("", run));
      SettingsFile.write(
          resources.resolve(SettingsFile.GENERATED), Map.of("guard", guard, "fast", "true"));
    } else if (ownSession) {
      classPath.removeIf(entry -> entry.getName().startsWith("planassert-"));
    }
    command.addAll(
        List.of(
            "-cp",
            String.join(File.pathSeparator, classPath.stream().map(File::toString).toList()),
            Launch.class.getName(),
            testClass));

    Path log = run.resolve("log");
    ProcessBuilder jvm = new ProcessBuilder(command).directory(run.toFile());
    long start = System.nanoTime();
    if (jvm.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor() != 0) {
      throw new IllegalStateException(this + " failed:\n" + Files.readString(log));
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
