package io.github.planassert.internal.run;

import org.apache.spark.scheduler.SparkListener;

/**
 * Lets the guard hear a context that a job on RDDs starts. Spark loads no service for one, but it
 * makes the listeners that a system property names.
 */
public final class NewContexts extends SparkListener {
  private static final String LISTENERS = "spark.extraListeners";

  public NewContexts() {
    new SparkRules().listenToStartingContext();
  }

  /** Names this class in the property, until the result is run. */
  static Runnable watch() {
    String before = System.getProperty(LISTENERS);
    String own = NewContexts.class.getName();
    System.setProperty(
        LISTENERS,
        before == null || before.isBlank()
            ? own
            : before.contains(own) ? before : before + "," + own);
    return () -> {
      if (before == null) {
        System.clearProperty(LISTENERS);
      } else {
        System.setProperty(LISTENERS, before);
      }
    };
  }
}
