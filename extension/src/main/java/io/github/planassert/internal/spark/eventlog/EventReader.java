package io.github.planassert.internal.spark.eventlog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.github.planassert.internal.spark.snapshot.PlannerKeys;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Hands an application those of its events that bear on sizes. Nearly all the others are tasks'.
 */
final class EventReader {
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";
  private static final int DEEPEST = 4000;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
          .build();

  private final Application application;
  private boolean hasEvents;

  /** A file, which is opened when it is read. */
  interface Source {
    InputStream open() throws IOException;
  }

  EventReader(Application application) {
    this.application = application;
  }

  boolean hasEvents() {
    return hasEvents;
  }

  /** False if the file ends early, or does not go on as a log. */
  boolean read(Source source) throws IOException {
    try (JsonParser json = JSON.createParser(source.open())) {
      while (json.nextToken() != null) {
        if (json.currentToken() != JsonToken.START_OBJECT
            || !Objects.equals(json.nextFieldName(), "Event")) {
          return false;
        }
        String event = requireNonNullElse(json.nextTextValue(), "");
        hasEvents |= event.contains("Listener");
        read(event, json);
      }
      return true;
    } catch (FileSystemException unreadable) {
      throw unreadable;
    } catch (IOException cutOff) {
      return false;
    }
  }

  private void read(String event, JsonParser json) throws IOException {
    Map<String, String> settings = new HashMap<>();
    Map<String, Long> numbers = new HashMap<>();
    List<PlanNode> plan = new ArrayList<>();
    Json.remainingFields(
        json,
        field -> {
          switch (field) {
            case "executionId", "Timestamp" -> numbers.put(field, json.getValueAsLong());
            case "Spark Properties", "modifiedConfigs" ->
                settings.putAll(Json.texts(json, key -> key.startsWith("spark.")));
            case "System Properties" ->
                Json.texts(json, "user.timezone"::equals)
                    .forEach((key, zone) -> settings.putIfAbsent(PlannerKeys.TIME_ZONE, zone));
            case "sparkPlanInfo" -> plan.add(PlanNode.read(json));
            case "accumUpdates" -> Json.elements(json, () -> readDriversCount(json));
            case "Stage Info" -> {
              if (event.equals("SparkListenerStageCompleted")) {
                readStage(json);
              }
            }
            default -> {}
          }
        });
    long execution = numbers.getOrDefault("executionId", -1L);
    switch (event) {
      case "SparkListenerApplicationStart" ->
          application.start(numbers.getOrDefault("Timestamp", 0L));
      case "SparkListenerEnvironmentUpdate" -> application.configure(settings);
      case SQL + "SQLExecutionStart" ->
          plan.forEach(root -> application.startQuery(execution, root, settings));
      case SQL + "SQLAdaptiveExecutionUpdate" ->
          plan.forEach(root -> application.replan(execution, root));
      case SQL + "SQLExecutionEnd" -> application.endQuery(execution);
      default -> {}
    }
  }

  private void readDriversCount(JsonParser json) throws IOException {
    List<Long> idAndValue = new ArrayList<>();
    Json.elements(json, () -> idAndValue.add(json.getValueAsLong()));
    if (idAndValue.size() == 2) {
      application.counts().add(idAndValue.get(0), idAndValue.get(1));
    }
  }

  private void readStage(JsonParser json) throws IOException {
    Map<String, Long> stage = new HashMap<>();
    NavigableMap<Long, Long> partitionsByRdd = new TreeMap<>();
    Map<Long, Long> rows = new HashMap<>();
    Json.fields(
        json,
        field -> {
          switch (field) {
            case "Stage Attempt ID", "Number of Tasks" -> stage.put(field, json.getValueAsLong());
            case "Failure Reason" -> stage.put("Stage Attempt ID", -1L);
            case "RDD Info" ->
                Json.elements(
                    json,
                    () -> {
                      Map<String, String> rdd =
                          Json.texts(json, Set.of("RDD ID", "Number of Partitions")::contains);
                      partitionsByRdd.put(
                          NumberUtils.toLong(rdd.get("RDD ID")),
                          NumberUtils.toLong(rdd.get("Number of Partitions")));
                    });
            case "Accumulables" ->
                Json.elements(
                    json,
                    () -> {
                      Map<String, String> counter =
                          Json.texts(json, Set.of("ID", "Name", "Value")::contains);
                      long value = NumberUtils.toLong(counter.get("Value"));
                      switch (counter.getOrDefault("Name", "")) {
                        case Counts.ROWS -> rows.put(NumberUtils.toLong(counter.get("ID")), value);
                        case "internal.metrics.input.bytesRead" -> stage.put("bytes", value);
                        default -> {}
                      }
                    });
            default -> {}
          }
        });
    // A stage that is tried again counts some rows twice.
    if (stage.getOrDefault("Stage Attempt ID", 0L) == 0) {
      boolean whole =
          !partitionsByRdd.isEmpty()
              && partitionsByRdd.lastEntry().getValue().equals(stage.get("Number of Tasks"));
      application
          .counts()
          .add(
              new Counts.Stage(whole, stage.getOrDefault("bytes", 0L), Set.copyOf(rows.keySet())),
              rows);
    }
  }
}
