package io.github.planassert.internal.hazard;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A cache that a job makes and reads at most once. */
final class UnusedCache {
  private UnusedCache() {}

  static void find(List<Plan> job, BiConsumer<Plan, Finding> findings) {
    Map<Integer, Long> reads =
        job.stream()
            .flatMap(plan -> plan.nodes(CacheRead.class).stream())
            .collect(groupingBy(CacheRead::ofJob, counting()));
    for (Plan plan : job) {
      plan.nodes(CacheRead.class).stream()
          .filter(
              cache ->
                  cache.ofJob() >= 0
                      && reads.getOrDefault(cache.ofJob(), 0L) == 1
                      && Volumes.isLarge(cache))
          .forEach(
              cache ->
                  findings.accept(
                      plan,
                      Finding.at(
                          plan.location(),
                          Hazard.UNUSED_CACHE,
                          cache.name(),
                          cache,
                          "the cache of "
                              + cache.name()
                              + " is filled and never read again, which only costs time and memory",
                          "removing that cache() or persist()")));
      plan.call().stream()
          .flatMap(call -> call.idleCaches().stream())
          .map(Plan::root)
          .filter(Volumes::isLarge)
          .map(idle -> String.join("+", idle.tables()))
          .forEach(
              name ->
                  findings.accept(
                      plan,
                      Finding.at(
                          Optional.empty(),
                          Hazard.UNUSED_CACHE,
                          name,
                          plan.root(),
                          "the job caches " + name + ", and no action reads that cache",
                          "building the queries on the cached Dataset, or removing that cache()")));
    }
  }
}
