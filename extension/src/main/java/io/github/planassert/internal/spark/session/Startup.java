package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Makes the JVM fit for its first SparkContext, on other threads while JUnit gets going. */
public final class Startup {
  private static @Nullable CompletableFuture<Void> prepared;

  private Startup() {}

  /** Starts the work, unless it has been started. */
  public static synchronized void begin() {
    if (prepared == null) {
      prepared =
          CompletableFuture.allOf(
              inBackground(JvmSetup::prepare), inBackground(QuietLogs::unlessConfigured));
    }
  }

  /**
   * Returns once the Java version is checked, the JDK's packages are open and the logs are quiet.
   */
  public static synchronized void prepare() {
    begin();
    try {
      requireNonNull(prepared).join();
    } catch (CompletionException e) {
      throw new IllegalStateException(requireNonNull(e.getCause()).getMessage(), e.getCause());
    }
  }

  private static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task, "planassert-startup").start());
  }
}
