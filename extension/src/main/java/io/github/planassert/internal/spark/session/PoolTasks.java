package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.SparkObject;
import io.github.planassert.internal.spark.SparkVersion;
import java.lang.StackWalker.StackFrame;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;

/**
 * Watches, in parallel mode, for pool tasks that may be working for one test on a session that is
 * not that test's. A pool thread keeps the active session of whichever test made it, and nothing
 * says who submitted its task.
 */
public final class PoolTasks implements AutoCloseable {
  /** Less than the minute after which an idle thread of a shared pool ends by itself. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private static final String SPARK = "org.apache.spark.";
  private static final Pattern LOOKUP =
      Pattern.compile(".*\\.SparkSession.*\\.(getOrCreate|active|getActiveSession)");
  private static final Pattern ACTION =
      Pattern.compile(".*\\.(Dataset|DataFrameWriter|SparkSession)[^.]*\\.[^.]*");
  private static final Set<String> RUNS_TASKS = Set.of("runWorker", "doExec");
  private static final String ACTIVE_SESSION_OF_SPARK_3 =
      "org$apache$spark$sql$SparkSession$$activeThreadSession";
  private static final Set<PoolTasks> WATCHING = ConcurrentHashMap.newKeySet();

  /** More frames than lie between a caller of {@code getOrCreate()} and this class. */
  private static final int LOOKUP_DEPTH = 21;

  private record Suspect(Thread thread, Optional<Scope> maker, long seen) {}

  private final Optional<Scope> scope;
  private final boolean seesLookups;
  private final Map<Thread, Suspect> suspects = new ConcurrentHashMap<>();

  private PoolTasks(Optional<Scope> scope, boolean seesLookups) {
    this.scope = scope;
    this.seesLookups = seesLookups;
  }

  /** Starts watching for the test that this thread belongs to. */
  public static PoolTasks watch(SparkContext context) {
    Optional<Scope> scope = Scope.current().filter(Scope::isParallel);
    if (scope.isEmpty()) {
      return new PoolTasks(scope, false);
    }
    WatchedThreadLocal.install(
        SparkObject.of(context), "localProperties", PoolTasks::mayStartQuery);
    // From Spark 4 on, every lookup asks the session's context whether it has stopped.
    boolean seesLookups =
        SparkVersion.isAtLeast(4, 0)
            ? context instanceof UnstoppableContext
            : WatchedThreadLocal.install(
                SparkObject.module("SparkSession"),
                ACTIVE_SESSION_OF_SPARK_3,
                PoolTasks::mayLookUpSession);
    PoolTasks tasks = new PoolTasks(scope, seesLookups);
    WATCHING.add(tasks);
    return tasks;
  }

  /** Called wherever Spark may be looking up the thread's active session. */
  static void mayLookUpSession() {
    if (isWatched() && isCalledFromOutside() && isPoolTask() && enteredSparkBy(LOOKUP)) {
      suspectFor(watcher -> !watcher.scope.equals(Scope.current()));
    }
  }

  /** Spark reads the job tags on the thread that starts a query, with its session active. */
  private static void mayStartQuery() {
    if (isWatched() && readsJobTags() && isPoolTask() && enteredSparkBy(ACTION)) {
      ActiveSession.find()
          .map(SessionOwners::scopeOf)
          .ifPresent(owner -> suspectFor(watcher -> watcher.doubtsQueryOf(owner)));
    }
  }

  private boolean doubtsQueryOf(Optional<Scope> owner) {
    // Where lookups go unseen, the session that the thread was made with may have come from one.
    return owner.isEmpty()
        || scope.orElseThrow().isWithin(owner.get())
        || (!seesLookups && owner.equals(Scope.current()) && !owner.equals(scope));
  }

  /** Whether a task that may have been this test's ran outside its session. */
  public boolean mayHaveStrayed() throws InterruptedException {
    close();
    for (Suspect suspect : suspects.values()) {
      if (!endsWithItsMaker(suspect)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    WATCHING.remove(this);
  }

  private static void suspectFor(Predicate<PoolTasks> concerned) {
    Suspect suspect = new Suspect(Thread.currentThread(), Scope.current(), System.nanoTime());
    WATCHING.stream()
        .filter(concerned)
        .forEach(watcher -> watcher.suspects.put(suspect.thread(), suspect));
  }

  /** A pool that another test starts and shuts down by itself ran only that test's tasks. */
  private boolean endsWithItsMaker(Suspect suspect) throws InterruptedException {
    Scope maker = suspect.maker().orElse(null);
    boolean lastChance = maker == null || maker == scope.orElseThrow() || !maker.isTest();
    while (!lastChance && System.nanoTime() - suspect.seen() < LONGEST_WAIT.toNanos()) {
      lastChance = requireNonNull(maker).isClosed();
      suspect.thread().join(200);
      if (!suspect.thread().isAlive()) {
        return true;
      }
    }
    return false;
  }

  private static boolean isWatched() {
    return !WATCHING.isEmpty() && !Scope.isCallingOnThisThread();
  }

  /** A test that JUnit runs on its pool is no such task; one that a waiting worker takes on is. */
  private static boolean isPoolTask() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .takeWhile(frame -> !frame.getClassName().startsWith("org.junit."))
                    .map(StackFrame::getMethodName)
                    .anyMatch(RUNS_TASKS::contains));
  }

  private static boolean readsJobTags() {
    return hasNearbyFrame(frame -> frame.getMethodName().equals("getJobTags"));
  }

  private static boolean isCalledFromOutside() {
    return hasNearbyFrame(
        frame ->
            Stream.of(SPARK, "scala.", PoolTasks.class.getPackageName())
                .noneMatch(frame.getClassName()::startsWith));
  }

  /**
   * Catalyst looks up the session thousands of times in a query, from too deep to walk each time.
   */
  private static boolean hasNearbyFrame(Predicate<StackFrame> wanted) {
    return StackWalker.getInstance().walk(frames -> frames.limit(LOOKUP_DEPTH).anyMatch(wanted));
  }

  private static boolean enteredSparkBy(Pattern method) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .filter(frame -> frame.getClassName().startsWith(SPARK))
                    .reduce((inner, outer) -> outer))
        .filter(
            entry -> method.matcher(entry.getClassName() + "." + entry.getMethodName()).matches())
        .isPresent();
  }
}
