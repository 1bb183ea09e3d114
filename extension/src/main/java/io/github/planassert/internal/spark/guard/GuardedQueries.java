package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.capture.Action;
import io.github.planassert.internal.spark.capture.JobActions;
import io.github.planassert.internal.spark.capture.Recorder;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.read.Caches;
import io.github.planassert.internal.spark.read.Computations;
import io.github.planassert.internal.spark.read.PlanReader;
import io.github.planassert.internal.spark.read.Surroundings;
import io.github.planassert.internal.spark.sizes.SizeRules;
import io.github.planassert.plan.Location;
import io.github.planassert.plan.Plan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.SparkThrowable;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/**
 * The guarded queries of one test. Each is planned aside as it ends, while its session and its
 * files are still there.
 */
public final class GuardedQueries {
  /**
   * What a test ran.
   *
   * @param jobs the plans of each call into the code under test; a part that the test itself ran is
   *     a job of its own
   * @param assumedTables those that were taken to be large
   * @param unplanned the queries that Spark could not plan at size, each with the reason
   */
  public record Outcome(
      List<List<Plan>> jobs,
      List<String> rddShuffles,
      Set<String> assumedTables,
      List<String> unplanned) {}

  private static final Set<String> CACHING = Set.of("cache", "persist", "cacheTable", "sql");
  private static final Set<String> TO_RDD = Set.of("rdd", "javaRDD", "toJavaRDD");

  private final CodeUnderTest code;
  private final Recorder recorder;
  private final JobActions actions = new JobActions(0);
  private final Surroundings.Job job;
  private final SidePlanner planner;
  private final Set<Object> jobsCaches =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
  private final Map<Object, SparkObject> planned = new WeakHashMap<>();
  private final List<List<Plan>> jobs = new ArrayList<>();
  private final List<String> unplanned = new ArrayList<>();
  private @Nullable List<StackTraceElement> entry;
  private volatile @Nullable Throwable crash;

  GuardedQueries(Guarding guarding) {
    code = guarding.code();
    job = new Surroundings.Job(new Caches(List.of()), new Computations(), code::made);
    recorder = new Recorder(callSite -> code.isIn(UserFrames.parse(callSite)));
    planner = new SidePlanner(guarding, plan -> jobsCaches.contains(plan.value()));
  }

  /** Throws if the guard itself failed on the way. */
  synchronized Outcome outcome() {
    if (crash != null) {
      throw new IllegalStateException(
          "planassert's guard failed on a query of this test, which is a fault of planassert and not of your code: "
              + crash
              + ". Please report it. Until then, @PlanGuard(enabled = false) leaves the test out.",
          crash);
    }
    return new Outcome(
        List.copyOf(jobs), recorder.rddShuffles(), planner.assumedTables(), List.copyOf(unplanned));
  }

  /** Called on the thread that posts the event. */
  void heard(SparkListenerEvent event) {
    safely(
        () -> {
          if (event instanceof SparkListenerJobStart start) {
            recorder.onJobStart(start);
          } else if (!SizeRules.isAside()
              && (event instanceof SparkListenerSQLExecutionStart
                  || event instanceof SparkListenerSQLExecutionEnd)) {
            recorder.onOtherEvent(event);
            recorder.takeActions(actions).forEach(this::ended);
          }
        });
  }

  /**
   * Called as Spark starts to plan a query. It reports neither a cache() nor, before Spark 4, an
   * rdd().
   */
  void planning(SparkSession session, SparkObject plan) {
    safely(
        () -> {
          UserFrames call = UserFrames.here();
          if (CACHING.contains(call.called()) && code.isIn(call)) {
            jobsCaches.add(plan.value());
          } else if (TO_RDD.contains(call.called()) && plan.is("DeserializeToObject")) {
            guardParts(session, code.isIn(call) ? Trees.children(plan) : code.partsOf(plan));
          }
        });
  }

  private void ended(Action action) {
    UserFrames caller = action.caller();
    // A stream's batch with no data has empty rows in the place of its source.
    if (action.written().stream()
        .flatMap(query -> Trees.leaves(query).stream())
        .anyMatch(leaf -> leaf.is("LocalRelation") && leaf.flag("isStreaming"))) {
      return;
    }
    if (code.isIn(caller)) {
      guard(action, code.entryOf(caller));
    } else {
      guardParts(
          action.session(),
          action.written().stream().flatMap(query -> code.partsOf(query).stream()).toList());
    }
  }

  private synchronized void guard(Action action, List<StackTraceElement> from) {
    SparkSession session = action.session();
    aside(
        session,
        action.caller().location(),
        () -> {
          Plan plan =
              action
                  .in(
                      job,
                      ran ->
                          planned.computeIfAbsent(
                              ran.value(), unused -> plan(session, ran.get("analyzed"))),
                      planner.settingsFor(session))
                  .plan(Plan.Phase.INITIAL);
          planner.noteWrite(session, action.statement());
          if (!from.equals(entry)) {
            jobs.add(new ArrayList<>());
          }
          entry = from;
          jobs.get(jobs.size() - 1).add(plan);
        });
  }

  private synchronized void guardParts(SparkSession session, List<SparkObject> parts) {
    // The test has had its turn, so what the code does next is another run.
    entry = null;
    for (SparkObject part : parts) {
      aside(
          session,
          Places.locationOf(part),
          () -> {
            SparkObject query = plan(session, part);
            Map<String, String> settings = Sessions.settings(session);
            settings.putAll(planner.settingsFor(session));
            // By itself, so that it reads the same however many of the test's checks run it.
            jobs.add(
                List.of(
                    new PlanReader(
                            session,
                            settings,
                            new Surroundings(
                                List.of(),
                                new Caches(List.of()).filledBy(query),
                                List.of(),
                                List.of(),
                                job,
                                null))
                        .read(query, Plan.Phase.INITIAL)));
          });
    }
  }

  private void aside(SparkSession session, Optional<Location> location, Runnable work) {
    String query = "a query" + location.map(place -> " at " + place).orElse("");
    if (!SizeRules.canPlanAside(session)) {
      unplanned.add(
          query
              + ": its session was not made by SparkSession.builder(), and so lacks planassert's rules");
      return;
    }
    try {
      planner.within(
          session,
          () -> {
            work.run();
            return session;
          });
    } catch (Unplannable refused) {
      unplanned.add(query + ": " + refused.getMessage());
    }
  }

  private SparkObject plan(SparkSession session, SparkObject analyzed) {
    try {
      return planner.plan(session, analyzed);
    } catch (Exception | StackOverflowError e) {
      if (e instanceof SparkThrowable
          || e instanceof StackOverflowError
          || e instanceof IOException) {
        throw new Unplannable(e);
      }
      throw e;
    }
  }

  /** Nothing of ours may reach the test's own code. */
  private void safely(Runnable work) {
    try {
      work.run();
    } catch (Throwable thrown) {
      crash = thrown;
    }
  }
}
