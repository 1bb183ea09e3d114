package io.github.planassert.benchmarks;

import io.github.planassert.internal.spark.session.LeanSettings;
import io.github.planassert.plugins.ClassArchive;
import io.github.planassert.plugins.ClassPathOrder;
import io.github.planassert.plugins.JvmFlags;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One way to run a workload, in a JVM of its own.
 *
 * @param name that of its test class
 */
record Contender(String name, Workload workload, SetUp setUp) {
  enum SetUp {
    PLAIN,
    /** The plugin's flags and archive; for a rival, our Spark settings too. */
    PLUGIN,
    GUARD
  }

  /** The time of the whole JVM. */
  double seconds(Path folder) throws IOException, InterruptedException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Path run = Files.createTempDirectory(Files.createDirectories(folder), "run");
    String classPath = System.getProperty("java.class.path");
    List<String> command = new ArrayList<>(List.of(java.toString()));
    properties(run).forEach((key, value) -> command.add("-D" + key + "=" + value));
    if (isRival() || setUp == SetUp.PLUGIN) {
      command.addAll(JvmFlags.opens());
    }
    if (setUp == SetUp.PLUGIN) {
      ClassPathOrder order =
          ClassPathOrder.of(
              Arrays.stream(classPath.split(File.pathSeparator)).map(Path::of).toList(),
              jar -> jar.getFileName().toString().startsWith("benchmarks"));
      classPath =
          ClassPathOrder.text(order.ahead())
              + File.pathSeparator
              + ClassPathOrder.text(order.rest());
      command.addAll(JvmFlags.fast(""));
      command.addAll(
          new ClassArchive(folder.resolve(workload.name()), java, order.ahead())
              .prepare(List.of()));
    }
    command.addAll(List.of("-cp", classPath, Launch.class.getName(), name));
    Path log = run.resolve("log");
    ProcessBuilder jvm =
        new ProcessBuilder(command)
            .directory(run.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    long start = System.nanoTime();
    if (jvm.start().waitFor() != 0) {
      throw new IllegalStateException(this + " failed:\n" + Files.readString(log));
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private Map<String, String> properties(Path run) throws IOException {
    Map<String, String> properties = new HashMap<>(workload.settings);
    properties.put("workload", workload.name());
    if (isRival()) {
      Path quiet =
          Files.writeString(
              run.resolve("log4j2.properties"),
              "rootLogger.level = error\nrootLogger.appenderRef.c.ref = c\nappender.c.type = Console\nappender.c.name = c\n");
      properties.put("log4j2.configurationFile", quiet.toUri().toString());
      if (setUp == SetUp.PLUGIN) {
        properties.putAll(LeanSettings.LEAN);
      }
    }
    if (setUp == SetUp.GUARD) {
      properties.putAll(JvmFlags.guard(Contender.class.getPackageName() + ".jobs", ""));
      properties.put("planassert.baselines", "update");
    }
    return properties;
  }

  private boolean isRival() {
    return !name.equals("WithPlanassert");
  }
}
