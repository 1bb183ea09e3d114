package io.github.planassert.plugins;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The flags of a JVM that runs Spark tests. */
public final class JvmFlags {
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");

  /** A flag, and what shows that the user has decided the matter. */
  private record Tuning(String flag, String decidedBy) {}

  /** Tests are short, so the optimizing compiler costs more than it gains. */
  private static final List<Tuning> FAST =
      List.of(
          new Tuning("-XX:TieredStopAtLevel=1", "Tiered(StopAtLevel|Compilation)"),
          new Tuning("-XX:CompileThresholdScaling=0.2", "CompileThreshold"),
          new Tuning("-XX:ReservedCodeCacheSize=256m", "CodeCacheSize"),
          new Tuning("-XX:+UseParallelGC", "Use\\w+GC\\b"),
          new Tuning("-XX:MetaspaceSize=256m", "MetaspaceSize"));

  private JvmFlags() {}

  /** Opens the packages that Spark's own launcher opens. */
  public static List<String> opens() {
    return OPENED.stream().map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED").toList();
  }

  /** Those of the flags for speed that do not contradict the user's. */
  public static List<String> fast(String usersFlags) {
    return FAST.stream()
        .filter(tuning -> !decides(usersFlags, tuning.decidedBy()))
        .map(Tuning::flag)
        .toList();
  }

  /** Whether the user's flags leave class-data sharing to us. */
  public static boolean allowArchive(String usersFlags) {
    return !decides(
        usersFlags,
        "-Xshare|SharedArchiveFile|ArchiveClassesAtExit|DumpLoadedClassList|AOTCache|--patch-module|-Xbootclasspath|system\\.class\\.loader");
  }

  /** The settings that turn the guard on; none if no package is given. */
  public static Map<String, String> guard(String packages, String sizes) {
    Map<String, String> settings = new TreeMap<>();
    if (!packages.isBlank()) {
      settings.put("planassert.guard", packages);
      settings.put("junit.jupiter.extensions.autodetection.enabled", "true");
    }
    if (!sizes.isBlank()) {
      settings.put("planassert.sizes", sizes);
    }
    return settings;
  }

  /** The text of a file that {@code java @file} reads the arguments from. */
  public static String asArgumentFile(List<String> arguments) {
    return arguments.stream()
        .map(
            argument ->
                '"'
                    + argument.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
                    + "\"\n")
        .collect(joining());
  }

  private static boolean decides(String usersFlags, String pattern) {
    return Stream.of(
            usersFlags,
            System.getenv("JAVA_TOOL_OPTIONS"),
            System.getenv("JDK_JAVA_OPTIONS"),
            System.getenv("_JAVA_OPTIONS"))
        .filter(Objects::nonNull)
        .anyMatch(Pattern.compile(pattern).asPredicate());
  }
}
