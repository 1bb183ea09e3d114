package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinSide;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings;
import io.github.planassert.plan.Size;
import java.util.Locale;

/** How far a join's built side can grow before it is no longer broadcast. */
public final class Headroom {
  private final Plan plan;
  private final Join join;
  private final boolean bySize;
  private final long ceiling;

  public Headroom(Plan plan, Join join) {
    this.plan = plan;
    this.join = join;
    PlannerSettings settings = plan.settings();
    bySize = join.decidedBy() == Join.Decider.SIZE || join.decidedBy() == Join.Decider.ADAPTIVE;
    ceiling =
        Math.min(
            join.built().map(JoinSide::broadcastLimit).orElse(settings.broadcastLimit()),
            !bySize
                ? Long.MAX_VALUE
                : join.decidedBy() == Join.Decider.ADAPTIVE
                    ? settings.adaptiveBroadcastThreshold()
                    : settings.broadcastThreshold());
  }

  public boolean isAtLeast(double factor) {
    return join.broadcastSide().filter(side -> fits(side.size(), factor)).isPresent();
  }

  public boolean fits(Size size, double factor) {
    return size.bytes().doubleValue() * factor <= ceiling;
  }

  /** What was found. */
  public String describe() {
    return join.broadcastSide()
        .map(
            side ->
                side.size().isKnown()
                    ? String.format(
                        Locale.ROOT,
                        "it has room for %.2f times",
                        Math.floor(100 * (ceiling / side.size().bytes().doubleValue())) / 100)
                    : "the size of " + side.name() + " is unknown")
        .orElse("it is no broadcast even now");
  }

  public Explanation explain(double factor) {
    return join.broadcastSide()
        .map(
            side -> {
              double needed = Math.ceil(side.size().bytes().doubleValue() * factor / (1 << 20));
              boolean reachable = bySize && needed * (1 << 20) <= side.broadcastLimit();
              String key =
                  join.decidedBy() == Join.Decider.ADAPTIVE
                      ? PlannerSettings.ADAPTIVE_THRESHOLD_KEY
                      : PlannerSettings.THRESHOLD_KEY;
              return Explanation.of(
                  side.name()
                      + " is estimated at "
                      + side.size()
                      + ", and "
                      + (ceiling == side.broadcastLimit()
                          ? "a broadcast fails at "
                          : "the broadcast threshold is ")
                      + Size.format(ceiling),
                  reachable
                      ? key
                          + "="
                          + (long) needed
                          + "MB, if the driver and every executor can hold that much"
                      : "reading fewer columns or partitions of " + side.name());
            })
        .orElseGet(() -> new JoinDiagnosis(plan, join).whyNot(JoinStrategy.BROADCAST_HASH));
  }
}
