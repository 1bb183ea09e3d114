package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** One stack of calls that starts action after action on the same table. */
final class ActionInLoop {
  private static final int MANY = 3;

  private ActionInLoop() {}

  static void find(List<Plan> job, BiConsumer<Plan, Finding> findings) {
    Map<List<Object>, List<Plan>> rounds = new LinkedHashMap<>();
    for (Plan plan : job) {
      plan.call()
          .filter(call -> !call.repeatsByNature() && !call.stack().isEmpty())
          .ifPresent(
              call ->
                  plan.scans().stream()
                      .filter(Volumes::isLarge)
                      .map(Scan::table)
                      .distinct()
                      .forEach(
                          table ->
                              rounds
                                  .computeIfAbsent(
                                      List.of(table.name(), table.fullName(), call.stack()),
                                      unused -> new ArrayList<>())
                                  .add(plan)));
    }
    rounds.forEach(
        (key, plans) ->
            plans.stream()
                .filter(unused -> plans.size() >= MANY)
                .forEach(
                    plan ->
                        findings.accept(
                            plan,
                            Finding.at(
                                plan.location(),
                                Hazard.ACTION_IN_LOOP,
                                key.get(0).toString(),
                                plan.root(),
                                "one line starts "
                                    + plans.size()
                                    + " actions, and each reads "
                                    + key.get(0)
                                    + " again",
                                "one query for all rounds: several aggregates, a groupBy, or a write with partitionBy"))));
  }
}
