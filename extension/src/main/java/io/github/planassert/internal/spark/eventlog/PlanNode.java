package io.github.planassert.internal.spark.eventlog;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * An operator of a physical plan, as an event log has it.
 *
 * @param text empty for an operator whose text tells nothing about a table
 * @param metrics the ids of a scan's accumulators, by their names
 */
record PlanNode(
    String name,
    String text,
    Map<String, String> metadata,
    Map<String, Long> metrics,
    List<PlanNode> children) {
  private static final Pattern TELLING =
      Pattern.compile("Scan |BatchScan|Filter$|SortMergeJoin|ShuffledHashJoin|\\w+Aggregate$");

  static PlanNode read(JsonParser json) throws IOException {
    String[] nameAndText = {"", ""};
    Map<String, String> metadata = new HashMap<>(0);
    Map<String, Long> metrics = new HashMap<>(0);
    List<PlanNode> children = new ArrayList<>(1);
    Json.fields(
        json,
        field -> {
          switch (field) {
            case "nodeName" -> nameAndText[0] = json.getText();
            case "simpleString" ->
                nameAndText[1] = TELLING.matcher(nameAndText[0]).lookingAt() ? json.getText() : "";
            case "children" -> Json.elements(json, () -> children.add(read(json)));
            case "metadata" -> metadata.putAll(Json.texts(json, key -> true));
            case "metrics" -> {
              if (nameAndText[0].contains("Scan")) {
                Json.elements(json, () -> addMetric(Json.texts(json, key -> true), metrics));
              }
            }
            default -> {}
          }
        });
    return new PlanNode(nameAndText[0], nameAndText[1], metadata, metrics, children);
  }

  String metadata(String key) {
    return metadata.getOrDefault(key, "");
  }

  private static void addMetric(Map<String, String> metric, Map<String, Long> metrics) {
    metrics.put(
        metric.getOrDefault("name", ""), NumberUtils.toLong(metric.get("accumulatorId"), -1));
  }
}
