package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.BlockedFilter;
import io.github.planassert.plan.BlockedFilter.Cause;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Join.Decider;
import io.github.planassert.plan.JoinSide;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Operator.Kind;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Size;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds the hazards of a plan. */
public final class Hazards {
  private static final Set<Cause> AVOIDABLE = Set.of(Cause.CAST, Cause.UDF, Cause.RANDOM);

  private final Plan plan;
  private final List<Finding> findings = new ArrayList<>();

  private Hazards(Plan plan) {
    this.plan = plan;
  }

  public static List<Finding> in(Plan plan) {
    Hazards hazards = new Hazards(plan);
    for (Node node : plan.work()) {
      if (node instanceof Join join) {
        hazards.pairsEveryRow(join);
        hazards.oversizedBroadcast(join);
      } else if (node instanceof Scan scan) {
        hazards.blockedFilters(scan);
        hazards.lostBucketing(scan);
        hazards.unknownSize(scan);
      } else if (node instanceof Operator operator) {
        hazards.singleTask(operator);
      }
    }
    hazards.findings.addAll(HintDiagnosis.ignored(plan));
    return hazards.findings;
  }

  /** The sorted names of the hazards at each node of the plan. */
  public static Function<Node, List<String>> namesByNode(Plan plan) {
    IdentityHashMap<Node, Set<String>> names = new IdentityHashMap<>();
    in(plan)
        .forEach(
            finding ->
                names
                    .computeIfAbsent(finding.node(), unused -> new TreeSet<>())
                    .add(finding.hazard().name()));
    return node -> List.copyOf(names.getOrDefault(node, Set.of()));
  }

  private void pairsEveryRow(Join join) {
    boolean cartesian = join.strategy() == JoinStrategy.CARTESIAN_PRODUCT;
    if ((cartesian || join.strategy() == JoinStrategy.BROADCAST_NESTED_LOOP)
        && join.feeders().stream().allMatch(side -> Shapes.mostRows(side) > 1)) {
      JoinDiagnosis diagnosis = new JoinDiagnosis(plan, join);
      findings.add(
          new Finding(
              cartesian ? Hazard.CARTESIAN_PRODUCT : Hazard.NESTED_LOOP_JOIN,
              join.name(),
              join,
              () ->
                  Explanation.because(
                          "a "
                              + join.strategy().label()
                              + " pairs every row of "
                              + join.left().name()
                              + " with every row of "
                              + join.right().name())
                      .and(
                          join.hasEqualityKeys() || join.decidedBy() == Decider.NOT_IN
                              ? diagnosis.whyChosen()
                              : diagnosis.noEqualityKey())));
    }
  }

  private void oversizedBroadcast(Join join) {
    JoinSide side = join.broadcastSide().orElse(null);
    if (side == null) {
      return;
    }
    boolean forced =
        (join.decidedBy() == Decider.NOT_IN || join.decidedBy() == Decider.LAST_RESORT)
            && !side.size().isAtMost(plan.settings().broadcastThreshold());
    boolean pastLimit = BroadcastSize.exceedsLimit(side, plan.settings());
    if ((forced || pastLimit) && Shapes.mostRows(side.node()) > 1) {
      findings.add(
          new Finding(
              Hazard.OVERSIZED_BROADCAST,
              side.name(),
              join,
              () ->
                  (pastLimit
                          ? Explanation.because(
                              side.name()
                                  + " is estimated at "
                                  + side.size()
                                  + ", and a broadcast fails at "
                                  + Size.format(plan.settings().broadcastLimit()))
                          : Explanation.NONE)
                      .and(new JoinDiagnosis(plan, join).whyBroadcast())));
    }
  }

  private void blockedFilters(Scan scan) {
    for (BlockedFilter filter : scan.filters().blocked()) {
      // Nothing is lost where the source would not have taken the plain filter either.
      boolean wouldReachScan =
          scan.filters().refusal() == null
              || scan.layout().partitionColumns().containsAll(filter.columns());
      if (AVOIDABLE.contains(filter.cause()) && wouldReachScan && filter.columns().size() == 1) {
        findings.add(
            new Finding(
                Hazard.BLOCKED_FILTER,
                scan.name() + "." + filter.columns().get(0),
                scan,
                () -> ScanDiagnosis.whyBlocked(scan, filter)));
      }
    }
  }

  private void lostBucketing(Scan scan) {
    if (Shapes.reshuffleOf(plan, scan).isPresent()) {
      findings.add(
          new Finding(
              Hazard.LOST_BUCKETING,
              scan.name(),
              scan,
              () -> ShuffleDiagnosis.whyBucketsUnused(plan, scan)));
    }
  }

  private void unknownSize(Scan scan) {
    if (scan.size().isKnown()) {
      return;
    }
    // Only where a size could have changed the choice.
    boolean mattered =
        plan.settings().broadcastThreshold() >= 0
            && Shapes.joinsAbove(plan, scan).stream()
                .anyMatch(
                    place ->
                        !place.join().side(place.side()).size().isKnown()
                            && place.join().decidedBy() != Decider.HINT
                            && place.join().strategy() != JoinStrategy.OTHER);
    if (mattered) {
      findings.add(
          new Finding(
              Hazard.UNKNOWN_SIZE,
              scan.name(),
              scan,
              () ->
                  Explanation.of(
                      "the size of "
                          + scan.name()
                          + " is unknown, so Spark plans its joins as if it were infinitely large",
                      scan.fileBytes() != null
                          ? "ANALYZE TABLE "
                              + scan.name()
                              + " COMPUTE STATISTICS, or @TableSize if production has statistics for it"
                          : "a hint on its join, since this source reports no size")));
    }
  }

  private void singleTask(Operator operator) {
    boolean window =
        operator.kind() == Kind.WINDOW
            && operator.keys().stream().allMatch(key -> key.columns().isEmpty());
    boolean coalesce = operator.kind() == Kind.COALESCE && operator.count() == 1;
    if ((window || coalesce)
        && Double.isInfinite(Shapes.mostRows(operator))
        && !(window && keepsTopRows(operator))) {
      String tables = String.join(", ", operator.tables());
      findings.add(
          new Finding(
              Hazard.SINGLE_TASK,
              (window ? "window over " : "coalesce(1) of ") + tables,
              operator,
              () ->
                  window
                      ? Explanation.of(
                          "a window with no partition key moves all rows of "
                              + tables
                              + " to one task",
                          "a PARTITION BY, or a limit or aggregate before the window")
                      : Explanation.of(
                          "coalesce(1) adds no shuffle, so all the work on "
                              + tables
                              + " since the last one runs in one task",
                          "repartition(1), which keeps that work parallel")));
    }
  }

  /** For {@code rank() <= n}, Spark sends only each partition's first rows to the single task. */
  private static boolean keepsTopRows(Operator window) {
    return window.children().get(0).operator().equals("WindowGroupLimit");
  }
}
