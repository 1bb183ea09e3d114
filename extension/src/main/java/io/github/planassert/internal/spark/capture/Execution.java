package io.github.planassert.internal.spark.capture;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** One SQL execution, as Spark's events tell of it. */
final class Execution {
  final long id;
  final long rootId;
  final Set<String> tags;
  final Map<String, String> changedSettings;
  final List<Execution> nested = new ArrayList<>();

  final String callSite;
  boolean ranExchange;

  @Nullable Execution parent;
  private @Nullable SparkObject end;

  Execution(SparkObject start) {
    id = start.number("executionId");
    rootId = start.find("rootExecutionId").map(root -> root.as(Long.class)).orElse(id);
    callSite = start.string("details");
    tags = Set.copyOf(start.strings("jobTags"));
    changedSettings = Sessions.toMap(start.get("modifiedConfigs"));
  }

  void ended(SparkObject event) {
    end = event;
  }

  /** Spark's {@code QueryExecution}. */
  SparkObject query() {
    return requireNonNull(end).get("qe");
  }

  String name() {
    return requireNonNull(end).find("executionName").map(SparkObject::toString).orElse("");
  }

  boolean isCheckpoint() {
    return name().matches("(localC|c)heckpoint");
  }

  /** False for a statement that failed before it had a plan. */
  boolean wasPlanned() {
    if (end == null || end.find("qe").isEmpty()) {
      return false;
    }
    try {
      query().run("executedPlan");
      return true;
    } catch (Exception failedInAnalysisOrPlanning) {
      return false;
    }
  }

  SparkSession session() {
    return Sessions.sessionOf(query());
  }

  /** The settings at its start: a job may change them before the block ends. */
  Map<String, String> settings() {
    Map<String, String> settings =
        Sessions.settings(Sessions.sharedState(session()).get("conf").as(SparkConf.class));
    settings.putAll(changedSettings);
    return settings;
  }

  /** This execution and all that are nested in it. */
  Stream<Execution> family() {
    return Stream.concat(Stream.of(this), nested.stream().flatMap(Execution::family));
  }
}
