package io.github.planassert.internal.hazard;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Query;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A join, aggregate or window that two actions compute. */
final class Recomputed {
  private Recomputed() {}

  static void find(List<Plan> job, BiConsumer<Plan, Finding> findings) {
    Map<Integer, Query.Computation> earlier = new HashMap<>();
    for (Plan plan : job) {
      List<Query.Computation> again =
          plan.query().computations().stream()
              .filter(
                  work ->
                      earlier.containsKey(work.id())
                          && work.within().stream().noneMatch(earlier::containsKey))
              .toList();
      List<Finding> found =
          again.stream()
              .filter(work -> !work.isWindow())
              .flatMap(work -> report(plan, work).stream())
              .toList();
      // One cache serves a window and the joins below it alike.
      (found.isEmpty()
              ? again.stream()
                  .flatMap(work -> report(plan, work).stream())
                  .limit(1)
                  .map(finding -> finding.since(3))
              : found.stream())
          .forEach(finding -> findings.accept(plan, finding));
      plan.query().computations().forEach(work -> earlier.put(work.id(), work));
      // After a write, the same query gives other rows.
      plan.nodes(Write.class)
          .forEach(
              write ->
                  earlier
                      .values()
                      .removeIf(work -> work.tables().contains(write.target().fullName())));
    }
  }

  private static Optional<Finding> report(Plan plan, Query.Computation work) {
    List<Scan> scans =
        plan.scans().stream()
            .filter(
                scan ->
                    work.tables().contains(scan.table().fullName())
                        || (scan.format().equals(Scan.IN_MEMORY) && work.tables().contains("")))
            .toList();
    String what =
        "the "
            + (work.isJoin() ? "join" : work.isWindow() ? "window" : "aggregate")
            + " of "
            + scans.stream().map(Scan::name).distinct().collect(joining(", "));
    return scans.stream()
        .filter(Volumes::isLarge)
        .findFirst()
        .map(
            large ->
                Finding.at(
                    plan.location(),
                    Hazard.RECOMPUTED,
                    what,
                    plan.root(),
                    what
                        + work.location().map(place -> " at " + place).orElse("")
                        + " runs again for each action, since Spark keeps nothing between them",
                    "persist() on its result before the first action, and unpersist() after the last"));
  }
}
