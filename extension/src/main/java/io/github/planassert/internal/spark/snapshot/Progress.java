package io.github.planassert.internal.spark.snapshot;

import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/** Says on the standard error stream, every few seconds, how far a long task has come. */
public final class Progress implements AutoCloseable {
  private static final long BETWEEN_REPORTS = Duration.ofSeconds(5).toMillis();

  private final Timer timer = new Timer("planassert-progress", true);
  private volatile String step = "starting";
  private volatile String detail = "";

  public Progress() {
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            tell(step + detail);
          }
        },
        BETWEEN_REPORTS,
        BETWEEN_REPORTS);
  }

  public static void tell(String text) {
    System.err.println("planassert: " + text);
  }

  public void at(String newStep) {
    detail = "";
    step = newStep;
  }

  /** How far the step itself is. */
  public void within(String newDetail) {
    detail = ": " + newDetail;
  }

  @Override
  public void close() {
    timer.cancel();
  }
}
