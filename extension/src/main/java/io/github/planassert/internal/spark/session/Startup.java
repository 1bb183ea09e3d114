package io.github.planassert.internal.spark.session;

/** The work that precedes the first SparkContext of a JVM. */
public final class Startup {
  private static boolean prepared;

  private Startup() {}

  /** Starts on another thread what does not depend on a test's settings. */
  public static void beginInBackground() {}

  /** Checks the Java version, opens the JDK's packages and quietens the logs, once. */
  public static synchronized void prepare() {
    if (!prepared) {
      QuietLogs.unlessConfigured();
      JvmSetup.prepare();
      prepared = true;
    }
  }
}
