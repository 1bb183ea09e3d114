package io.github.planassert.internal.hazard;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.HintDiagnosis;
import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The hazards of a job's plans, and of the job as a whole. */
public final class Hazards {
  private final Map<Plan, List<Finding>> byPlan = new HashMap<>();

  /**
   * Finds them.
   *
   * @param runs the plans of each call of the job and of each micro-batch, in the order in which
   *     they ran
   * @param idleCaches the plans behind the caches that nothing read, under the plan that answers
   *     for them
   */
  public Hazards(List<List<Plan>> runs, Map<Plan, List<Plan>> idleCaches) {
    BiConsumer<Plan, Finding> add =
        (plan, finding) -> requireNonNull(byPlan.get(plan)).add(finding);
    List<Plan> all = runs.stream().flatMap(List::stream).toList();
    // Whoever is handed a cached Dataset may read it without its filter.
    boolean knowsAllReads = all.stream().allMatch(plan -> plan.call().isPresent());
    for (List<Plan> run : runs) {
      run.forEach(plan -> byPlan.put(plan, find(plan, knowsAllReads ? all : List.of())));
      Recomputed.find(run, add);
      ActionInLoop.find(run, add);
    }
    UnusedCache.find(runs, idleCaches, add);
  }

  /** Those of one plan by itself. */
  public static List<Finding> in(Plan plan) {
    return find(plan, List.of(plan));
  }

  /** Those that show in one of the job's plans. */
  public List<Finding> of(Plan plan) {
    return byPlan.getOrDefault(plan, List.of());
  }

  private static List<Finding> find(Plan plan, List<Plan> job) {
    List<Finding> findings = new ArrayList<>();
    for (Node node : plan.work()) {
      if (node instanceof Join join) {
        PairsEveryRow.find(plan, join, findings);
        OversizedBroadcast.find(plan, join, findings);
      } else if (node instanceof Scan scan) {
        BlockedFilters.find(scan, findings);
        LostBucketing.find(plan, scan, findings);
        UnknownSize.find(plan, scan, findings);
        SingleTask.find(plan, scan, findings);
        SchemaInference.find(scan, findings);
      } else if (node instanceof Operator operator) {
        SingleTask.find(operator, findings);
        RowExplosion.find(plan, operator, findings);
      } else if (node instanceof Shuffle shuffle) {
        SingleTask.find(shuffle, findings);
      } else if (node instanceof CacheRead cache && !job.isEmpty()) {
        BlockedFilters.find(cache, job, findings);
      } else if (node instanceof Write write) {
        SmallFiles.find(plan, write, findings);
      }
    }
    findings.addAll(HintDiagnosis.ignored(plan));
    CollectToDriver.find(plan, findings);
    PlanExplosion.find(plan, findings);
    return findings;
  }
}
