package io.github.planassert.internal.spark.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;

/**
 * Loads Spark's classes on spare cores, ahead of the thread that will need them. Loading is over
 * half of a cold start. No class is initialized, so no code runs and nothing can deadlock.
 */
final class ClassPreloader {
  private static final int MOST_THREADS = 3;

  /** The list of each table format, and a class that shows it to be there. */
  private static final Map<String, String> FORMATS =
      new TreeMap<>(Map.of("delta", "delta.DeltaLog", "iceberg", "org.apache.iceberg.Table"));

  private ClassPreloader() {}

  /** Loads what planning needs, and then if asked what running a query needs. */
  static void load(boolean forExecution) {
    List<String> names = names(forExecution);
    AtomicInteger next = new AtomicInteger();
    Runnable share =
        () -> {
          for (int i = next.getAndIncrement(); i < names.size(); i = next.getAndIncrement()) {
            tryToLoad(names.get(i));
          }
        };
    for (int i = 1;
        i < Math.min(MOST_THREADS + 1, Runtime.getRuntime().availableProcessors());
        i++) {
      Startup.inBackground(share);
    }
  }

  /** In the order of first use. A blank line in Spark's list ends the part that planning needs. */
  static List<String> names(boolean forExecution) {
    // Asking for the version would initialize Scala's classes.
    String spark =
        SparkObject.findClass("classic.SparkSession").isPresent() ? "spark-4" : "spark-3";
    List<String> names = new ArrayList<>(listed(spark, forExecution));
    FORMATS.forEach(
        (format, sign) -> {
          if (forExecution && SparkObject.findClass(sign).isPresent()) {
            names.addAll(listed(format, true));
          }
        });
    return names;
  }

  private static List<String> listed(String name, boolean forExecution) {
    String list = name + ".classes";
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                requireNonNull(ClassPreloader.class.getResourceAsStream(list)), UTF_8))) {
      return lines.lines().takeWhile(line -> forExecution || !line.isEmpty()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** False for a class that this Spark or Scala lacks. */
  static boolean tryToLoad(String name) {
    try {
      Class.forName(name, false, SparkSession.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError | SecurityException absent) {
      return false;
    }
  }
}
