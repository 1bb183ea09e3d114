package io.github.planassert.internal.spark.record;

import io.github.planassert.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a job ran.
 *
 * @param runs the plans of each call of the job and of each micro-batch, in the order in which they
 *     started
 * @param idleCaches the plans behind the caches that nothing read, under the last plan of the run
 *     that made them
 */
public record Recording(List<List<Plan>> runs, Map<Plan, List<Plan>> idleCaches) {
  /** A plan, and what it has in common with the others of its run. */
  public record Entry(Object run, Plan plan) {}

  /** The idle caches are given by their runs. */
  public static Recording of(List<Entry> entries, Map<Object, List<Plan>> idleCaches) {
    Map<Object, List<Plan>> runs = new LinkedHashMap<>();
    entries.forEach(
        entry -> runs.computeIfAbsent(entry.run(), unused -> new ArrayList<>()).add(entry.plan()));
    Map<Plan, List<Plan>> idle = new HashMap<>();
    runs.forEach(
        (run, plans) ->
            idle.put(plans.get(plans.size() - 1), idleCaches.getOrDefault(run, List.of())));
    return new Recording(List.copyOf(runs.values()), idle);
  }

  public List<Plan> plans() {
    return runs.stream().flatMap(List::stream).toList();
  }
}
