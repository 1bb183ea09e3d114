package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Makes the JVM fit for its first SparkContext, on other threads while JUnit gets going. */
public final class Startup {
  private static @Nullable CompletableFuture<Void> prepared;
  private static final boolean HAS_SPARK =
      Startup.class.getClassLoader().getResource("org/apache/spark/sql/SparkSession.class") != null;
  private static final AtomicBoolean REFLECTION_WANTED = new AtomicBoolean();

  private static volatile boolean speedsUpOwnSessions;

  private Startup() {}

  /**
   * Starts the work, unless it has been started.
   *
   * @param manyClasses whether the run is large enough to count on some test running a query. A
   *     single test that only plans would lose time by getting ready for that.
   */
  public static synchronized void begin(boolean manyClasses) {
    if (prepared == null) {
      prepared =
          CompletableFuture.allOf(
              CompletableFuture.runAsync(JvmSetup::prepare, Startup::inBackground),
              CompletableFuture.runAsync(QuietLogs::unlessConfigured, Startup::inBackground));
      ClassPreloader.loadSpark(manyClasses);
      REFLECTION_WANTED.set(manyClasses);
    }
  }

  public static boolean hasSpark() {
    return HAS_SPARK;
  }

  /** For the sessions that a suite makes itself, of which nothing is known in advance. */
  public static void forOwnSessions(boolean openPackages, boolean fast) {
    if (openPackages) {
      JvmSetup.openPackagesIfAllowed();
    }
    speedsUpOwnSessions = fast;
  }

  static boolean speedsUpOwnSessions() {
    return speedsUpOwnSessions;
  }

  /**
   * Returns once the Java version is checked, the JDK's packages are open and the logs are quiet.
   */
  public static synchronized void prepare() {
    begin(false);
    try {
      requireNonNull(prepared).join();
    } catch (CompletionException e) {
      throw new IllegalStateException(requireNonNull(e.getCause()).getMessage(), e.getCause());
    }
  }

  /**
   * Starts Scala's reflection, which the first row with a string waits for. Any earlier, two
   * threads could deadlock in the initializers of Scala's collections.
   */
  static void sessionOpened() {
    if (REFLECTION_WANTED.getAndSet(false)) {
      inBackground(() -> scala.reflect.runtime.package$.MODULE$.universe());
    }
  }

  private static void inBackground(Runnable work) {
    daemon(work).start();
  }

  static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "planassert-startup");
    thread.setDaemon(true);
    return thread;
  }
}
