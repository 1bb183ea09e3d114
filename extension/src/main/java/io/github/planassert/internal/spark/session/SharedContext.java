package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.SparkObject;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the JVM's one SparkContext, and replaces it when a test needs other settings.
 *
 * <p>A <i>user</i> is running code that needs the context now, and is always waited for. A
 * <i>holder</i> is a class between its tests, whose Datasets would die with the context; it is
 * waited for only while it makes progress, since its next test may be queued behind the waiter. A
 * <i>guest</i> is a running class without {@code @SparkLocal}, which may start Spark by itself.
 */
public final class SharedContext {
  private static final Duration HOLDERS_PATIENCE = Duration.ofSeconds(2);
  private static final Duration FOREIGN_PATIENCE = Duration.ofSeconds(60);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);
  private static final Object LOCK = new Object();

  private static final Set<Object> holders = new HashSet<>();
  private static @Nullable SparkContext current;
  private static Map<String, String> currentSettings = Map.of();
  private static int users;
  private static int guests;
  private static boolean guestsAreCounted;
  private static long idleSince;

  private SharedContext() {}

  /**
   * A context with the settings. Each call needs one {@link #release()}.
   *
   * @param claimants the scope that asks, then those around it
   * @param concurrent whether other classes may be running
   */
  static SparkContext acquire(Map<String, String> settings, List<?> claimants, boolean concurrent) {
    long start = System.nanoTime();
    synchronized (LOCK) {
      while (!(fits(settings)
          || (isFree(claimants) && replace(settings, concurrent && awaitsGuests(start))))) {
        if (elapsed(start, LONGEST_WAIT)) {
          throw new IllegalStateException(
              "This test needs a SparkContext with "
                  + settings
                  + ", but other tests have kept the one with "
                  + currentSettings
                  + " busy for "
                  + LONGEST_WAIT.toMinutes()
                  + " minutes. Mark its class @Isolated.");
        }
        pause();
      }
      users++;
      holders.addAll(claimants);
      return requireNonNull(current);
    }
  }

  static void release() {
    synchronized (LOCK) {
      users--;
      idleSince = System.nanoTime();
      LOCK.notifyAll();
    }
  }

  static void leave(Object holder) {
    synchronized (LOCK) {
      holders.remove(holder);
      LOCK.notifyAll();
    }
  }

  /** Stops the context, unless a class is still using it. */
  public static void stopIfUnused() {
    synchronized (LOCK) {
      if (users == 0 && holders.isEmpty()) {
        stop();
      }
    }
  }

  /** Promises that each guest will say when it arrives and leaves. */
  public static void countGuests() {
    synchronized (LOCK) {
      guestsAreCounted = true;
    }
  }

  /** Makes way for a class that may start its own Spark. A guest already here may be using ours. */
  public static void guestArrives() {
    synchronized (LOCK) {
      if (guests++ == 0) {
        stopIfUnused();
      }
    }
  }

  public static void guestLeaves() {
    synchronized (LOCK) {
      guests--;
    }
  }

  private static boolean fits(Map<String, String> settings) {
    return current != null && !current.isStopped() && currentSettings.equals(settings);
  }

  private static boolean awaitsGuests(long since) {
    return (guests > 0 || !guestsAreCounted) && !elapsed(since, FOREIGN_PATIENCE);
  }

  private static boolean isFree(List<?> claimants) {
    return users == 0 && (claimants.containsAll(holders) || elapsed(idleSince, HOLDERS_PATIENCE));
  }

  /**
   * False if a guest is still using Spark: a context of its own, or ours through a session that it
   * has not stopped.
   */
  private static boolean replace(Map<String, String> settings, boolean waitForGuests) {
    SparkObject sessions = SparkObject.module(SparkObject.classic("SparkSession"));
    SparkObject contexts = SparkObject.module("org.apache.spark.SparkContext");
    // The locks of a guest's getOrCreate(), in its order.
    synchronized (sessions.value()) {
      if (waitForGuests
          && sessions
              .find("getDefaultSession")
              .filter(session -> session.get("sparkContext").value() == current)
              .isPresent()) {
        return false;
      }
      stop();
      synchronized (contexts.get("SPARK_CONTEXT_CONSTRUCTOR_LOCK").value()) {
        SparkContext foreign =
            contexts.find("getActive").map(active -> active.as(SparkContext.class)).orElse(null);
        if (foreign != null && (foreign.isStopped() || waitForGuests)) {
          return false;
        }
        current = foreign == null ? start(settings) : adopt(foreign, settings);
        currentSettings = settings;
        return true;
      }
    }
  }

  private static SparkContext start(Map<String, String> settings) {
    try {
      return UnstoppableContext.start(settings);
    } catch (Exception e) {
      throw new IllegalStateException(
          "Spark cannot start with "
              + settings
              + ": "
              + e
              + ". Correct the setting in @SparkLocal, or planassert.master.",
          e);
    }
  }

  /** A class that keeps its Spark in a static field expects it to outlive us, so it is shared. */
  private static SparkContext adopt(SparkContext foreign, Map<String, String> settings) {
    settings.forEach(
        (key, value) -> {
          String actual = foreign.getConf().get(key, "");
          if (!actual.equals(value)
              && !(key.equals("spark.master")
                  && actual.startsWith("local")
                  && value.startsWith("local"))) {
            throw new IllegalStateException(
                "This test needs a SparkContext with "
                    + key
                    + "="
                    + value
                    + ", but \""
                    + foreign.appName()
                    + "\", which a class without @SparkLocal left running, is the only one that a JVM can have. Stop it in that class's @AfterAll.");
          }
        });
    return foreign;
  }

  private static void stop() {
    if (current instanceof UnstoppableContext own) {
      own.shutDown();
    }
    current = null;
  }

  private static boolean elapsed(long since, Duration duration) {
    return System.nanoTime() - since > duration.toNanos();
  }

  // The caller loops; a foreign context stops without notice, hence the time limit.
  @SuppressWarnings("WaitNotInLoop")
  private static void pause() {
    try {
      LOCK.wait(50);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for the SparkContext.", e);
    }
  }
}
