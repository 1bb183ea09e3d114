package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;

/** Finds the caches that a query has to fill. The plans behind them are that query's own work. */
public final class Caches {
  private final Set<Object> filled = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Set<Object> older = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();

  /** Takes note of the caches that the sessions have now. */
  public Caches(List<SparkSession> sessions) {
    sessions.stream()
        .flatMap(session -> Sessions.caches(session).stream())
        .map(Caches::builderOf)
        .forEach(
            builder -> {
              older.add(builder.value());
              if (Sessions.isFilled(builder)) {
                filled.add(builder.value());
              }
            });
  }

  /** The plans of the caches that have been made since, and that no query has read. */
  public List<SparkObject> idleIn(SparkSession session) {
    return Sessions.caches(session).stream()
        .filter(
            cache ->
                !older.contains(builderOf(cache).value())
                    && !filled.contains(builderOf(cache).value())
                    && !Sessions.isFilled(builderOf(cache)))
        .map(cache -> cache.get("plan"))
        .toList();
  }

  /** Whether any query has read the cache. */
  public synchronized boolean wasRead(SparkObject builder) {
    return numbers.containsKey(builder.value());
  }

  /** Lets the next query that reads a cache fill it once more. */
  public void forgetFills() {
    filled.clear();
  }

  /** A number for a cache that has been made since; -1 for an older one. */
  synchronized int numberOf(SparkObject builder) {
    return older.contains(builder.value())
        ? -1
        : numbers.computeIfAbsent(builder.value(), unused -> numbers.size());
  }

  private static SparkObject builderOf(SparkObject cache) {
    return cache.get("cachedRepresentation").get("cacheBuilder");
  }

  /** The builders of the caches that the query is the first to read. They now count as filled. */
  public List<Object> filledBy(SparkObject query) {
    List<Object> found = new ArrayList<>();
    collect(query.get("withCachedData"), found);
    return found;
  }

  private void collect(SparkObject plan, List<Object> found) {
    for (SparkObject leaf : Trees.allLeaves(plan)) {
      SparkObject cache = leaf.is("InMemoryTableScanExec") ? leaf.get("relation") : leaf;
      if (cache.is("AdaptiveSparkPlanExec")) {
        collect(cache.get("inputPlan"), found);
      } else if (cache.is("InMemoryRelation") && filled.add(cache.get("cacheBuilder").value())) {
        found.add(cache.get("cacheBuilder").value());
        collect(cache.get("cachedPlan"), found);
      }
    }
  }
}
