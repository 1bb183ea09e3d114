package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import java.lang.StackWalker.StackFrame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
  private static final Set<PoolTasks> WATCHING = ConcurrentHashMap.newKeySet();

  /** More frames than lie between a caller of {@code getOrCreate()} and this class. */
  private static final int LOOKUP_DEPTH = 20;

  private record Suspect(Thread thread, Optional<Scope> maker, long seen) {}

  private final Optional<Scope> scope = Scope.current().filter(Scope::isParallel);
  private final Map<Thread, Suspect> suspects = new ConcurrentHashMap<>();

  private PoolTasks() {}

  /** Starts watching for the test that this thread belongs to. */
  public static PoolTasks watch() {
    PoolTasks tasks = new PoolTasks();
    tasks.scope.ifPresent(unused -> WATCHING.add(tasks));
    return tasks;
  }

  /** Called wherever Spark may be looking up the thread's active session. */
  static void mayLookUpSession() {
    if (isWatched() && isCalledFromOutside() && isPoolTask() && enteredSparkBy(LOOKUP)) {
      Scope maker = Scope.current().orElse(null);
      suspectFor(watcher -> watcher != maker);
    }
  }

  /** Called wherever Spark may be starting a query, with the query's session active. */
  static void mayStartQuery() {
    if (isWatched() && isPoolTask() && enteredSparkBy(ACTION)) {
      ActiveSession.find()
          .ifPresent(
              session ->
                  suspectFor(
                      watcher ->
                          SessionOwners.isNobodys(session) || watcher.isWithinOwnerOf(session)));
    }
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

  private static void suspectFor(Predicate<Scope> concerned) {
    Suspect suspect = new Suspect(Thread.currentThread(), Scope.current(), System.nanoTime());
    WATCHING.stream()
        .filter(watcher -> watcher.scope.filter(concerned).isPresent())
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

  /** A test that JUnit runs on its own pool is no such task. */
  private static boolean isPoolTask() {
    List<StackFrame> frames = StackWalker.getInstance().walk(Stream::toList);
    return frames.stream().anyMatch(frame -> frame.getMethodName().equals("runWorker"))
        && frames.stream().noneMatch(frame -> frame.getClassName().startsWith("org.junit."));
  }

  /**
   * Catalyst looks up the session thousands of times in a query, from too deep to walk each time.
   */
  private static boolean isCalledFromOutside() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(LOOKUP_DEPTH)
                    .map(StackFrame::getClassName)
                    .anyMatch(
                        name ->
                            !name.startsWith(SPARK)
                                && !name.startsWith("scala.")
                                && !name.startsWith(PoolTasks.class.getPackageName())));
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
