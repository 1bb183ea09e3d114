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

  /** Takes note of the caches that are filled now. */
  public Caches(SparkSession session) {
    Sessions.caches(session).stream()
        .map(cache -> cache.get("cachedRepresentation").get("cacheBuilder"))
        .filter(Sessions::isFilled)
        .forEach(builder -> filled.add(builder.value()));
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
