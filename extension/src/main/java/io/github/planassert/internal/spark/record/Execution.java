package io.github.planassert.internal.spark.record;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.places.UserFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  final UserFrames caller;
  final long order;
  boolean ranExchange;

  @Nullable Execution parent;
  private @Nullable SparkObject end;
  private @Nullable SparkObject query;

  /** Made on the thread that starts it. */
  Execution(SparkObject start, long order) {
    this.order = order;
    id = start.number("executionId");
    rootId = start.find("rootExecutionId").map(root -> root.as(Long.class)).orElse(id);
    query = SparkObject.module("execution.SQLExecution").find("getQueryExecution", id).orElse(null);
    // In foreachBatch, Spark reports the line that started the stream. A micro-batch has no other.
    UserFrames here = UserFrames.here();
    caller = here.frames().isEmpty() ? UserFrames.parse(start.string("details")) : here;
    tags = Set.copyOf(start.strings("jobTags"));
    changedSettings = Sessions.toMap(start.get("modifiedConfigs"));
  }

  void ended(SparkObject event) {
    end = event;
    query = event.get("qe");
  }

  /** Spark's {@code QueryExecution}. */
  SparkObject query() {
    return requireNonNull(query);
  }

  String name() {
    return requireNonNull(end).find("executionName").map(SparkObject::toString).orElse("");
  }

  boolean isCheckpoint() {
    return name().matches("(localC|c)heckpoint");
  }

  boolean isBatch() {
    return query != null && query.is("IncrementalExecution");
  }

  boolean isCommand() {
    return query != null && !isBatch() && query.get("analyzed").is("Command");
  }

  /**
   * Whether it is a micro-batch for {@code foreachBatch}, whose queries are actions of their own.
   */
  boolean callsUser() {
    return isBatch()
        && query()
            .get("analyzed")
            .probe("sink")
            .filter(sink -> sink.is("ForeachBatchSink"))
            .isPresent();
  }

  /** The micro-batch that it is, or that it is part of. */
  Optional<Execution> batch() {
    return isBatch() ? Optional.of(this) : Optional.ofNullable(parent).flatMap(Execution::batch);
  }

  /** False for a statement that failed before it had a plan. */
  boolean wasPlanned() {
    if (end == null) {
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
