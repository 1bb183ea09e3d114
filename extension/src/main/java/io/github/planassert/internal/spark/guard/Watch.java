package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import io.github.planassert.internal.spark.sizes.SizeRules;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.runtime.BoxedUnit;

/**
 * Hands what happens in any Spark of this JVM to the guard of the running test, or else of the
 * running class.
 */
public final class Watch {
  private static final String QUEUE = "planassertGuard";

  /** Tests take turns and stand first; in parallel mode, classes open and close behind them. */
  private static final Deque<GuardedQueries> OPEN = new ConcurrentLinkedDeque<>();

  private final GuardedQueries queries;

  /** Starts to watch for a test, or for what a class runs outside its tests. */
  public Watch(Guarding guarding, boolean ofTest) {
    queries = new GuardedQueries(guarding);
    UserFrames.keepWholeCallSites();
    if (ofTest) {
      OPEN.addFirst(queries);
    } else {
      OPEN.addLast(queries);
    }
    SparkObject.module("org.apache.spark.SparkContext")
        .find("getActive")
        .ifPresent(context -> listenTo(context.as(SparkContext.class)));
  }

  /** For a test that is left out, whose queries are not its class's either. */
  public static Watch ofNothing() {
    return new Watch(
        new Guarding(new CodeUnderTest(List.of(), ""), DeclaredSizes.NONE, Map.of()), true);
  }

  public static boolean isOpen() {
    return !OPEN.isEmpty();
  }

  public GuardedQueries.Outcome end() {
    OPEN.remove(queries);
    return queries.outcome();
  }

  /** Adds the rules by which the guard hears of every context and every plan. */
  static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectCheckRule(
        session ->
            plan -> {
              if (isOpen()) {
                listenTo(session.sparkContext());
              }
              return BoxedUnit.UNIT;
            });
    extensions.injectPlanNormalizationRule(
        session ->
            new Rule<LogicalPlan>() {
              @Override
              public LogicalPlan apply(LogicalPlan plan) {
                GuardedQueries running = OPEN.peek();
                if (running != null && !SizeRules.isAside()) {
                  running.planning(session, SparkObject.of(plan));
                }
                return plan;
              }
            });
  }

  private static synchronized void listenTo(SparkContext context) {
    LiveListenerBus bus = context.listenerBus();
    @SuppressWarnings("unchecked")
    List<Object> queues = SparkObject.of(bus).get("queues").as(List.class);
    if (queues.stream().noneMatch(Direct.class::isInstance)) {
      queues.add(new Direct(context, bus));
    }
  }

  /**
   * A queue without a thread: a job may stop Spark right after a query, before any listener could
   * plan it.
   */
  private static final class Direct extends AsyncEventQueue {
    Direct(SparkContext context, LiveListenerBus bus) {
      super(QUEUE, context.getConf(), bus.metrics(), bus);
      // The bus drops a queue that has no listener.
      addListener(new SparkListener() {});
    }

    @Override
    public void post(SparkListenerEvent event) {
      GuardedQueries running = OPEN.peek();
      if (running != null) {
        running.heard(event);
      }
    }

    @Override
    public void stop() {}
  }
}
