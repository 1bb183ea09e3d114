package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.bridge.OwnExtensions;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.UnknownHints;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.sizes.SizeRules;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Puts planassert's rules into every session that is built in this JVM. They return at once while
 * nothing listens.
 */
public abstract class Tap extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
    implements SparkSessionExtensionsProvider {
  private static final String QUEUE = "planassert";

  private final Supplier<List<Listener>> listeners;

  protected Tap(Supplier<List<Listener>> listeners) {
    this.listeners = listeners;
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    boolean ours = extensions instanceof OwnExtensions;
    if (!ours) {
      new SizeRules().injectInto(extensions);
    }
    BooleanSupplier wanted = () -> (ours || !listeners.get().isEmpty()) && !SizeRules.isAside();
    extensions.injectPostHocResolutionRule(session -> new UnknownHints(wanted));
    extensions.injectPostHocResolutionRule(
        session ->
            new Places(() -> wanted.getAsBoolean() ? Optional.of(caller()) : Optional.empty()));
    UserFrames builder = ours ? UserFrames.NONE : UserFrames.here();
    extensions.injectParser(
        (session, parser) -> {
          Makers.note(session, builder);
          return parser;
        });
    extensions.injectCheckRule(
        session ->
            plan -> {
              for (Listener listener : listening()) {
                listenTo(session.sparkContext());
                listener.analyzed(session, SparkObject.of(plan));
              }
              return BoxedUnit.UNIT;
            });
    extensions.injectPlanNormalizationRule(
        session ->
            new Rule<LogicalPlan>() {
              @Override
              public LogicalPlan apply(LogicalPlan plan) {
                listening().forEach(listener -> listener.planning(session, SparkObject.of(plan)));
                return plan;
              }
            });
    if (!listeners.get().isEmpty()) {
      listenToRunningContext();
    }
    return BoxedUnit.UNIT;
  }

  /** A later context is found as it starts, or else when it gets a session. */
  public void listenToRunningContext() {
    UserFrames.keepWholeCallSites();
    Sessions.activeContext().ifPresent(this::listenTo);
  }

  /** For a listener that Spark makes while it starts a context, which may never get a session. */
  public void listenToStartingContext() {
    SparkObject.module("org.apache.spark.SparkContext")
        .find("contextBeingConstructed")
        .ifPresent(context -> listenTo(context.as(SparkContext.class)));
  }

  private List<Listener> listening() {
    return SizeRules.isAside() ? List.of() : listeners.get();
  }

  private UserFrames caller() {
    UserFrames call = UserFrames.here();
    for (Listener listener : listeners.get()) {
      call = listener.placed(call);
    }
    return call;
  }

  private void listenTo(SparkContext context) {
    LiveListenerBus bus = context.listenerBus();
    @SuppressWarnings("unchecked")
    List<Object> queues = SparkObject.of(bus).get("queues").as(List.class);
    synchronized (Tap.class) {
      if (queues.stream().noneMatch(Direct.class::isInstance)) {
        queues.add(new Direct(context, bus));
      }
    }
  }

  /**
   * A queue without a thread. It drops nothing, has the caller's stack, and is done before a job
   * can stop Spark.
   */
  private final class Direct extends AsyncEventQueue {
    private final SparkContext context;

    Direct(SparkContext context, LiveListenerBus bus) {
      super(QUEUE, context.getConf(), bus.metrics(), bus);
      this.context = context;
      // The bus drops a queue that has no listener.
      addListener(new SparkListener() {});
    }

    @Override
    public void post(SparkListenerEvent event) {
      if (event instanceof SparkListenerJobStart
          || event instanceof SparkListenerSQLExecutionStart
          || event instanceof SparkListenerSQLExecutionEnd) {
        listening().forEach(listener -> listener.heard(context, event));
      }
    }

    @Override
    public void start(SparkContext starting) {}

    @Override
    public void stop() {}
  }
}
