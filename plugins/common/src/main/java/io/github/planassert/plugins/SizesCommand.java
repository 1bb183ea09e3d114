package io.github.planassert.plugins;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The program that reads event logs into a module's sizes file. */
public final class SizesCommand {
  public static final String MAIN_CLASS = "io.github.planassert.internal.run.SizeFiles";

  /** It streams the logs, so it needs no more for large ones. */
  public static final String HEAP = "-Xmx512m";

  /** Spark looks up the machine's name as it loads, and warns or fails if that is not set up. */
  public static final Map<String, String> ENVIRONMENT = Map.of("SPARK_LOCAL_IP", "127.0.0.1");

  private SizesCommand() {}

  /** Whether the class path has this library and Spark, whose codecs it needs. */
  public static boolean canRunOn(TestClassPath classPath) throws IOException {
    return classPath.text(MAIN_CLASS.replace('.', '/') + ".class").isPresent()
        && classPath.text("org/apache/spark/sql/internal/SQLConf.class").isPresent();
  }

  /**
   * Its arguments.
   *
   * @param sizes the setting of that name: a test resource, or a path relative to the module
   * @param logs files and folders with commas between, relative to where the build was started
   */
  public static List<String> arguments(String sizes, Path module, String logs, Path start) {
    String name = sizes.isBlank() ? "production.json" : sizes.strip();
    Path inModule = module.resolve(name.replaceFirst("^file:", ""));
    boolean isPath = name.matches("(file:|src/|\\.\\.?/).*") || Files.exists(inModule);
    return Stream.concat(
            Stream.of(
                (isPath ? inModule : module.resolve("src/test/resources").resolve(name))
                    .toString()),
            Stream.of(logs.split(",", -1))
                .map(String::strip)
                .filter(log -> !log.isEmpty())
                // A shell leaves a tilde after an equals sign as it is.
                .map(
                    log ->
                        log.startsWith("~/")
                            ? System.getProperty("user.home") + log.substring(1)
                            : log)
                .map(log -> log.contains("://") ? log : start.resolve(log).toString()))
        .toList();
  }
}
