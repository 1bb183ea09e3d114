package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.Sessions;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A class or a test, and the session that belongs to it. The session opens on first use. */
public final class Scope {
  private static final InheritableThreadLocal<@Nullable Scope> CURRENT =
      new InheritableThreadLocal<>();
  private static final ThreadLocal<Boolean> CALLING = ThreadLocal.withInitial(() -> false);

  /**
   * What the annotations on one class or method state.
   *
   * @param sizes nearest first
   * @param scripts in the order in which they run
   */
  public record Setup(
      Map<String, String> settings, List<DeclaredSize> sizes, List<SqlScript> scripts) {
    /** Nothing stated. */
    public static final Setup NONE = new Setup(Map.of(), List.of(), List.of());
  }

  /**
   * How the run is arranged.
   *
   * @param parallel whether other tests may be running
   */
  public record Run(String master, boolean parallel) {}

  /** Code that runs in a scope. */
  public interface Body<T extends @Nullable Object> {
    T run() throws Throwable;
  }

  private final @Nullable Scope parent;
  private final Setup setup;
  private final Run run;
  private final boolean test;

  /** Newest first, which is the order in which they close. */
  private final Deque<IsolatedSession> opened = new ArrayDeque<>();

  private volatile @Nullable IsolatedSession isolated;
  private volatile boolean closed;
  private boolean usesContext;

  /** A scope; that of a test keeps the context in use until it is closed. */
  public Scope(@Nullable Scope parent, Setup setup, Run run, boolean test) {
    this.parent = parent;
    this.setup = setup;
    this.run = run;
    this.test = test;
  }

  public synchronized SparkSession session() {
    if (isolated == null || (!test && isolated.session().sparkContext().isStopped())) {
      open();
    }
    return requireNonNull(isolated).session();
  }

  /** Runs this scope's scripts, and those of the scopes around it, unless they have run. */
  public void runScripts() {
    if (isolated == null && !setup.scripts().isEmpty()) {
      session();
    } else if (parent != null) {
      parent.runScripts();
    }
  }

  /** Runs the body with this scope's session as the one that {@code getOrCreate()} finds. */
  public <T extends @Nullable Object> T call(Body<T> body) throws Throwable {
    SparkSession session = session();
    if (!test) {
      acquireContext();
    }
    Scope outer = CURRENT.get();
    boolean nested = CALLING.get();
    CURRENT.set(this);
    CALLING.set(true);
    try (ActiveSession unused = new ActiveSession(session, !run.parallel())) {
      return body.run();
    } finally {
      CURRENT.set(outer);
      CALLING.set(nested);
      if (!test) {
        SharedContext.release();
      }
    }
  }

  public synchronized void close() {
    closed = true;
    try {
      for (IsolatedSession session : opened) {
        SessionOwners.closed(session.session());
        session.close();
      }
    } finally {
      opened.clear();
      isolated = null;
      if (usesContext) {
        usesContext = false;
        SharedContext.release();
      }
      SharedContext.leave(this);
    }
  }

  /** Whether this thread works for a test or class beside which no other is running. */
  public static boolean runsAlone() {
    return current().filter(scope -> !scope.closed && !scope.isParallel()).isPresent();
  }

  /** The scope that this thread runs in, or that the thread was made in. */
  static Optional<Scope> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  /** False on a thread that has only inherited its scope. */
  static boolean isCallingOnThisThread() {
    return CALLING.get();
  }

  boolean isTest() {
    return test;
  }

  boolean isClosed() {
    return closed;
  }

  boolean isParallel() {
    return run.parallel();
  }

  boolean isWithin(Scope outer) {
    return chain().skip(1).anyMatch(outer::equals);
  }

  /** Refuses a Dataset of the class's session if the running test would plan it differently. */
  public static void requireCurrentSettings(SparkSession owner) {
    Scope current = CURRENT.get();
    if (current == null || current.closed) {
      return;
    }
    List<Scope> inner = current.chain().takeWhile(scope -> !scope.owns(owner)).toList();
    if (inner.isEmpty() || inner.size() == current.chain().count()) {
      return;
    }
    Map<String, String> theirs = Sessions.settings(owner);
    Set<String> differences = new TreeSet<>();
    Sessions.settings(current.session())
        .forEach(
            (key, value) -> {
              if (!value.equals(theirs.get(key)) && !SparkSettings.isPlace(key)) {
                differences.add(key + "=" + value);
              }
            });
    inner.forEach(
        scope ->
            scope.setup.sizes().forEach(size -> differences.add("a size for " + size.table())));
    if (!differences.isEmpty()) {
      throw new IllegalArgumentException(
          "This Dataset was made in the session of the test class, so it would be planned without what this test sets: "
              + String.join(", ", differences)
              + ". Build it inside the test from the test's own SparkSession, or make it a temporary view in @BeforeAll and read that.");
    }
  }

  private synchronized boolean owns(SparkSession session) {
    return opened.stream().anyMatch(own -> own.session() == session);
  }

  private void open() {
    boolean first = isolated == null;
    if (parent != null) {
      parent.runScripts();
    }
    SparkContext context = acquireContext();
    try {
      // After a change of context, a class carries on with a copy of its own old session.
      List<Scope> unopened = chain().takeWhile(scope -> scope.isolated == null).toList();
      IsolatedSession base =
          chain().skip(unopened.size()).findFirst().map(scope -> scope.isolated).orElse(null);
      IsolatedSession fresh =
          new IsolatedSession(
              context,
              base,
              settings(chain().toList()),
              settings(unopened),
              chain().flatMap(scope -> scope.setup.sizes().stream()).toList());
      opened.push(fresh);
      SessionOwners.opened(fresh.session(), this);
      for (SqlScript script : first ? setup.scripts() : List.<SqlScript>of()) {
        Sessions.active(fresh.session(), () -> script.run(fresh.session()));
      }
      Startup.sessionOpened();
      isolated = fresh;
      usesContext = test;
    } finally {
      if (!usesContext) {
        SharedContext.release();
      }
    }
  }

  private SparkContext acquireContext() {
    Map<String, String> settings = SparkSettings.forContext(settings(chain().toList()));
    settings.put("spark.master", run.master());
    return SharedContext.acquire(settings, chain().toList(), run.parallel());
  }

  /** This scope, then those around it. */
  private Stream<Scope> chain() {
    return Stream.iterate(this, Objects::nonNull, scope -> scope.parent);
  }

  private static Map<String, String> settings(List<Scope> nearestFirst) {
    Map<String, String> settings = new HashMap<>();
    nearestFirst.forEach(scope -> scope.setup.settings().forEach(settings::putIfAbsent));
    return settings;
  }
}
