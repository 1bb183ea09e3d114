package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.sizes.Declarer;
import io.github.planassert.internal.spark.sizes.SizeRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Plans the queries of one test once more at production size, beside the ones that ran. */
final class SidePlanner {
  private static final String PARTITIONS = "spark.sql.shuffle.partitions";

  /** A cache of the job as it would be in production, and the sized plan that it holds. */
  private record Mirror(SparkObject plan, SparkObject relation) {}

  private final Declarer declarer;
  private final Map<String, String> productionSettings;
  private final StandIns standIns;
  private final Predicate<SparkObject> isJobsCache;
  private final IdentityHashMap<Object, Mirror> mirrors = new IdentityHashMap<>();
  private final List<Mirror> current = new ArrayList<>();

  SidePlanner(Guarding guarding, Predicate<SparkObject> isJobsCache) {
    declarer = new Declarer(guarding.sizes(), true);
    productionSettings = guarding.settings();
    standIns = new StandIns(guarding.code());
    this.isJobsCache = isJobsCache;
  }

  Set<String> assumedTables() {
    return declarer.assumed();
  }

  /** What differs from the session's settings. */
  Map<String, String> settingsFor(SparkSession session) {
    Map<String, String> settings = new HashMap<>(productionSettings);
    // Rows in a single partition need no further shuffle, which would hide production's.
    if (Sessions.conf(session).numShufflePartitions() == 1) {
      settings.putIfAbsent(PARTITIONS, "200");
    }
    return settings;
  }

  /** Runs work that calls {@link #plan}, and reads the result. */
  <T> T within(SparkSession session, Supplier<T> work) {
    SQLConf conf = Sessions.conf(session).clone();
    settingsFor(session).forEach(conf.settings()::put);
    return Sessions.active(
        session,
        () ->
            Sessions.withConf(
                conf,
                () ->
                    SizeRules.aside(
                        declarer,
                        this::useCaches,
                        () -> {
                          mirrorCaches(session);
                          return work.get();
                        })));
  }

  /** The execution for an analyzed plan. It is planned, and nothing runs it. */
  SparkObject plan(SparkSession session, SparkObject analyzed) {
    SparkObject execution = Sessions.planWithoutCaches(session, standIns.in(session, analyzed));
    if (analyzed.is("RowLevelWrite")) {
      SizeRules.withLastRule(session, () -> execution.run("optimizedPlan"));
    }
    execution.run("executedPlan");
    if (!analyzed.is("Command") || analyzed.flag("isStreaming")) {
      standIns.produced(execution);
    }
    return execution;
  }

  void noteWrite(SparkSession session, SparkObject command) {
    declarer.noteWrite(session, command, query -> standIns.in(session, query));
  }

  /** Spark finds a cache whatever the sizes, and a real one holds a plan for the fixture. */
  private void mirrorCaches(SparkSession session) {
    List<SparkObject> oldestFirst = new ArrayList<>(Sessions.caches(session));
    Collections.reverse(oldestFirst);
    current.clear();
    for (SparkObject cache : oldestFirst) {
      if (isJobsCache.test(cache.get("plan"))) {
        // Spark replaces the builder of a cache whose table changes, and keeps its plan.
        current.add(
            mirrors.computeIfAbsent(cache.get("plan").value(), unused -> mirror(session, cache)));
      }
    }
  }

  private Mirror mirror(SparkSession session, SparkObject cache) {
    SparkObject plan = standIns.in(session, SizeRules.withoutDeclarations(cache.get("plan")));
    SparkObject builder = cache.get("cachedRepresentation").get("cacheBuilder");
    return new Mirror(
        declarer.declare(session, plan),
        SparkObject.module("execution.columnar.InMemoryRelation")
            .get(
                "apply",
                builder.get("storageLevel"),
                Sessions.planWithoutCaches(session, plan),
                Scala.option(builder.find("tableName").orElse(null))));
  }

  private SparkObject useCaches(SparkObject plan) {
    return current.isEmpty()
        ? plan
        : plan.get(
            "transformDownWithSubqueries",
            Scala.rewrite(
                node ->
                    current.stream()
                        .filter(
                            mirror ->
                                !node.isAny("ResolvedHint", "Command")
                                    && node.get("sameResult", mirror.plan()).as(Boolean.class))
                        .findFirst()
                        .map(mirror -> mirror.relation().get("withOutput", node.list("output")))
                        .orElse(node)));
  }
}
