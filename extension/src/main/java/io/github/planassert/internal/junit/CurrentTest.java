package io.github.planassert.internal.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The test on whose behalf a thread is working. */
public final class CurrentTest {
  private static final InheritableThreadLocal<@Nullable CurrentTest> CURRENT =
      new InheritableThreadLocal<>();

  /**
   * What a test is called.
   *
   * @param id differs between any two tests, and between the runs of a parameterized one
   * @param sqlFile the name of the SQL file that the test was made for, or null
   * @param repeated whether its method runs more than once, so that it cannot name a baseline
   */
  public record Identity(
      String id, String className, String method, @Nullable String sqlFile, boolean repeated) {}

  private final Identity identity;
  private final RunSettings settings;
  private final List<AssertionError> postponed = new ArrayList<>();
  private final @Nullable CurrentTest outer = CURRENT.get();
  private boolean ended;

  private CurrentTest(Identity identity, RunSettings settings) {
    this.identity = identity;
    this.settings = settings;
  }

  /** Makes a test current on this thread, and on the threads that it starts. */
  public static CurrentTest begin(Identity identity, RunSettings settings) {
    CurrentTest test = new CurrentTest(identity, settings);
    CURRENT.set(test);
    return test;
  }

  /** Empty outside a test, and on a pool thread that has outlived the test that made it. */
  public static Optional<CurrentTest> get() {
    return Optional.ofNullable(CURRENT.get()).filter(CurrentTest::isRunning);
  }

  public Identity identity() {
    return identity;
  }

  public RunSettings settings() {
    return settings;
  }

  /** Fails the test when it ends, so that it can go on and find further failures first. */
  public synchronized void failAtEnd(AssertionError failure) {
    if (ended) {
      throw failure;
    }
    postponed.add(failure);
  }

  /** Ends the test on this thread, and returns the failures that waited for that. */
  public synchronized List<AssertionError> end() {
    ended = true;
    CURRENT.set(outer);
    return List.copyOf(postponed);
  }

  private synchronized boolean isRunning() {
    return !ended;
  }
}
