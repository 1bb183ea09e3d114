package io.github.planassert.internal.junit;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.session.RightSession;
import io.github.planassert.internal.spark.session.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The test that is running, and on whose behalf a thread is working. */
public final class CurrentTest {
  /** Tests take turns, so there is more than one only where a test runs JUnit itself. */
  private static final Deque<CurrentTest> RUNNING = new ConcurrentLinkedDeque<>();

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
      String id, String className, String method, @Nullable String sqlFile, boolean repeated) {
    static Identity of(ExtensionContext context) {
      List<ExtensionContext> outermostFirst =
          new ArrayList<>(
              Stream.iterate(
                      context,
                      step -> step.getParent().isPresent(),
                      step -> step.getParent().orElseThrow())
                  .toList());
      Collections.reverse(outermostFirst);
      // From the contexts, so that a nested class inherited by two tests gets two names.
      List<Class<?>> classes =
          outermostFirst.stream()
              .<Class<?>>flatMap(step -> step.getTestClass().stream())
              .distinct()
              .toList();
      String className =
          classes.get(0).getName()
              + classes.stream()
                  .skip(1)
                  .map(nested -> "$" + nested.getSimpleName())
                  .collect(joining());
      String method =
          outermostFirst.stream()
              .flatMap(step -> step.getTestMethod().stream())
              .findFirst()
              .orElseThrow()
              .getName();
      String sqlFile = SqlFileExtension.fileOf(context).orElse(null);
      long repetitions =
          Pattern.compile("\\[(test-template-invocation|class-template-invocation|dynamic-test):")
              .matcher(context.getUniqueId())
              .results()
              .count();
      return new Identity(
          context.getUniqueId(),
          className,
          method,
          sqlFile,
          repetitions > (sqlFile == null ? 0 : 1));
    }
  }

  private final Identity identity;
  private final RunSettings settings;
  private final List<AssertionError> postponed = new ArrayList<>();
  private final @Nullable CurrentTest outer = CURRENT.get();
  private final Scope scope;
  private boolean ended;
  private volatile boolean hadUnmetCheck;

  private CurrentTest(Identity identity, RunSettings settings, Scope scope) {
    this.identity = identity;
    this.settings = settings;
    this.scope = scope;
  }

  /** Makes a test current on this thread, and on the threads that it starts. */
  static CurrentTest begin(Identity identity, RunSettings settings, Scope scope) {
    CurrentTest test = new CurrentTest(identity, settings, scope);
    CURRENT.set(test);
    RUNNING.push(test);
    return test;
  }

  /** Refuses a Dataset that would be planned without the running test's sizes and settings. */
  public static void requireToPlan(Dataset<?> dataset) {
    noting(() -> RightSession.requireToPlan(dataset, rightSession()));
  }

  /** Takes note that a check failed or was refused, even if the test catches that. */
  public static void noteUnmetCheck() {
    RUNNING.forEach(test -> test.hadUnmetCheck = true);
  }

  boolean hadUnmetCheck() {
    return hadUnmetCheck;
  }

  private static void noting(Runnable requirement) {
    try {
      requirement.run();
    } catch (IllegalArgumentException refused) {
      noteUnmetCheck();
      throw refused;
    }
  }

  /** The same for a query that ran. */
  public static void requireOfRun(SparkObject query) {
    rightSession().ifPresent(test -> noting(() -> test.requireOfRun(query)));
  }

  /** On any thread. A test that timed out may never end, but its scope has closed. */
  private static Optional<RightSession> rightSession() {
    return RUNNING.stream().flatMap(test -> test.scope.rightSession().stream()).findFirst();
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
    RUNNING.remove(this);
    CURRENT.set(outer);
    return List.copyOf(postponed);
  }

  private synchronized boolean isRunning() {
    return !ended;
  }
}
