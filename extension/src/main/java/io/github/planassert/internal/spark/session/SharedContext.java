package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the JVM's one SparkContext, and replaces it when a test needs other settings. Nothing
 * waits for it, since the tests that use it take turns.
 */
public final class SharedContext {
  /** The classes and tests that have used the context and not yet ended. */
  private static final Set<Object> holders = ConcurrentHashMap.newKeySet();

  private static @Nullable SparkContext current;
  private static Map<String, String> currentSettings = Map.of();

  private SharedContext() {}

  /** A context with the settings, which stays until each claimant has left. */
  static synchronized SparkContext acquire(Map<String, String> settings, List<?> claimants) {
    holders.addAll(claimants);
    if (current == null || current.isStopped() || !currentSettings.equals(settings)) {
      stop();
      current =
          Sessions.activeContext()
              .map(foreign -> adopt(foreign, settings))
              .orElseGet(() -> start(settings));
      currentSettings = settings;
    }
    return current;
  }

  static void leave(Object holder) {
    holders.remove(holder);
  }

  /** Whether a {@code @SparkLocal} class or test is under way, and so no other test. */
  public static boolean isHeld() {
    return !holders.isEmpty();
  }

  /** Stops the context, unless a class is still using it. */
  public static synchronized void stopIfUnused() {
    if (!isHeld()) {
      stop();
    }
  }

  /** Stops the context if it is ours. The next test gets a new one. */
  static synchronized void stop() {
    if (current instanceof UnstoppableContext own) {
      own.shutDown();
    }
    current = null;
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
}
