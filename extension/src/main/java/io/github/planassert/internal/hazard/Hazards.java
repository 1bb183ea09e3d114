package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.HintDiagnosis;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds the hazards of a plan. */
public final class Hazards {
  private Hazards() {}

  public static List<Finding> in(Plan plan) {
    List<Finding> findings = new ArrayList<>();
    for (Node node : plan.work()) {
      if (node instanceof Join join) {
        PairsEveryRow.find(plan, join, findings);
        OversizedBroadcast.find(plan, join, findings);
      } else if (node instanceof Scan scan) {
        BlockedFilters.find(scan, findings);
        LostBucketing.find(plan, scan, findings);
        UnknownSize.find(plan, scan, findings);
      } else if (node instanceof Operator operator) {
        SingleTask.find(operator, findings);
      }
    }
    findings.addAll(HintDiagnosis.ignored(plan));
    return findings;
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
}
