package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A cache that a job makes and reads at most once. */
final class UnusedCache {
  private record Read(int run, Plan plan, CacheRead cache) {}

  private UnusedCache() {}

  static void find(
      List<List<Plan>> runs, Map<Plan, List<Plan>> idleCaches, BiConsumer<Plan, Finding> findings) {
    Map<Integer, List<Read>> byCache = new TreeMap<>();
    for (int run = 0; run < runs.size(); run++) {
      for (Plan plan : runs.get(run)) {
        for (CacheRead cache : plan.nodes(CacheRead.class)) {
          byCache
              .computeIfAbsent(cache.ofJob(), unused -> new ArrayList<>())
              .add(new Read(run, plan, cache));
        }
      }
    }
    byCache.remove(-1);
    for (List<Read> reads : byCache.values()) {
      if (isReadOnce(reads) && Volumes.isLarge(reads.get(0).cache())) {
        reads.forEach(read -> findings.accept(read.plan(), readOnce(read)));
      }
    }
    idleCaches.forEach(
        (plan, idle) ->
            idle.stream()
                .filter(cache -> Volumes.isLarge(cache.root()))
                .forEach(cache -> findings.accept(plan, neverRead(plan, cache))));
  }

  /**
   * A test may call the job several times. A stream's batches, and the caller of a Dataset that is
   * handed out, may read it as often as they like.
   */
  private static boolean isReadOnce(List<Read> reads) {
    return reads.stream().allMatch(read -> read.plan().call().isPresent())
        && reads.stream().map(read -> read.plan().location()).distinct().count() == 1
        && reads.stream().map(Read::run).distinct().count() == reads.size()
        && (reads.size() == 1 || !reads.get(0).plan().call().orElseThrow().repeatsByNature());
  }

  private static Finding readOnce(Read read) {
    String name = read.cache().name();
    return Finding.at(
        read.plan().location(),
        Hazard.UNUSED_CACHE,
        name,
        read.cache(),
        "the cache of "
            + name
            + " is filled and never read again, which only costs time and memory",
        "removing that cache() or persist()");
  }

  private static Finding neverRead(Plan plan, Plan cache) {
    String name = String.join("+", cache.root().tables());
    return Finding.at(
        Optional.empty(),
        Hazard.UNUSED_CACHE,
        name,
        plan.root(),
        "the job caches " + name + ", and no action reads that cache",
        "building the queries on the cached Dataset, or removing that cache()");
  }
}
