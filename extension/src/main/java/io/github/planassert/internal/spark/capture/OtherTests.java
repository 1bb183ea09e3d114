package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.session.SharedContext;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Knows whether other tests ran beside a block. That can happen only outside {@code @SparkLocal}.
 */
public final class OtherTests {
  private static final AtomicInteger RUNNING = new AtomicInteger();
  private static final AtomicLong STARTED = new AtomicLong();

  private final long startedBefore = STARTED.get();
  private final boolean runningBefore = RUNNING.get() > 1;
  private final boolean takesTurns = SharedContext.isHeld();

  /** Starts to watch. */
  OtherTests() {}

  public static void oneStarted() {
    RUNNING.incrementAndGet();
    STARTED.incrementAndGet();
  }

  public static void oneFinished() {
    RUNNING.decrementAndGet();
  }

  boolean ranMeanwhile() {
    return !takesTurns && (runningBefore || STARTED.get() != startedBefore);
  }
}
