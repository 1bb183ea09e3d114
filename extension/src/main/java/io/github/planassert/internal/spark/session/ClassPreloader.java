package io.github.planassert.internal.spark.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/**
 * Loads Spark's classes on spare cores, ahead of the thread that will need them. Loading is over
 * half of a cold start. No class is initialized, so no code runs and nothing can deadlock.
 */
final class ClassPreloader {
  private static final int SPARE_CORES =
      Math.min(3, Runtime.getRuntime().availableProcessors() - 1);
  private static final Executor THREADS = threadsThatEndWhenIdle();
  private static final Set<String> BEGUN = ConcurrentHashMap.newKeySet();

  private ClassPreloader() {}

  /** Loads what planning needs, and then if asked what running a query needs. */
  static void loadSpark(boolean forExecution) {
    once("spark", () -> sparksNames(forExecution));
  }

  /** Loads the table formats whose extension or catalog is among the values of the settings. */
  static void loadFormats(Collection<String> values) {
    for (String format : List.of("delta", "iceberg")) {
      if (values.stream().anyMatch(value -> value.contains("." + format + "."))) {
        once(format, () -> names(format, true));
      }
    }
  }

  static List<String> sparksNames(boolean forExecution) {
    // Asking for the version would initialize Scala's classes.
    boolean isSpark4 = SparkObject.findClass("classic.SparkSession").isPresent();
    return names(isSpark4 ? "spark-4" : "spark-3", forExecution);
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

  private static void once(String list, Supplier<List<String>> names) {
    if (SPARE_CORES > 0 && BEGUN.add(list)) {
      THREADS.execute(() -> names.get().forEach(name -> THREADS.execute(() -> tryToLoad(name))));
    }
  }

  /** In the order of first use. A blank line in the list ends the part that planning needs. */
  private static List<String> names(String list, boolean whole) {
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                requireNonNull(ClassPreloader.class.getResourceAsStream(list + ".classes")),
                UTF_8))) {
      return lines.lines().takeWhile(line -> whole || !line.isEmpty()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Executor threadsThatEndWhenIdle() {
    int threads = Math.max(1, SPARE_CORES);
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            100,
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            Startup::daemon);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
