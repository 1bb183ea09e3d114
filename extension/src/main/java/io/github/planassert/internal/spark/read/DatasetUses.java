package io.github.planassert.internal.spark.read;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;

/** Finds where a query uses a Dataset. Column ids cannot tell, since a self-join renews them. */
final class DatasetUses {
  private DatasetUses() {}

  /** For each use, the ids of the sources inside it. */
  static List<Set<Integer>> in(List<WrittenQuery.Mention> mentions, Dataset<?> input) {
    Sessions.requireClassic(input);
    SparkObject wanted = Sessions.execution(input).get("commandExecuted");
    Map<Integer, Boolean> verdicts = new HashMap<>();
    Map<Integer, Set<Integer>> uses = new TreeMap<>();
    Map<Integer, Set<Object>> builtFrom = new HashMap<>();
    for (WrittenQuery.Mention mention : mentions) {
      mention
          .ancestors()
          .upwards()
          .filter(
              step ->
                  verdicts.computeIfAbsent(
                      step.occurrence(), unused -> isEqual(step.node(), wanted)))
          .forEach(
              step -> {
                uses.computeIfAbsent(step.occurrence(), unused -> new HashSet<>())
                    .add(mention.source().id());
                builtFrom.computeIfAbsent(step.occurrence(), unused -> datasetIds(step.node()));
              });
    }
    // Where the query was built from this very Dataset, an equal one is another table.
    Object id = SparkObject.of(input).get("id").value();
    if (builtFrom.values().stream().anyMatch(ids -> ids.contains(id))) {
      builtFrom.forEach(
          (occurrence, ids) -> {
            if (!ids.isEmpty() && !ids.contains(id)) {
              uses.remove(occurrence);
            }
          });
    }
    return List.copyOf(uses.values());
  }

  /** A result alone ignores all names. */
  private static boolean isEqual(SparkObject one, SparkObject other) {
    return one.type().equals(other.type())
        && one.get("schema").value().equals(other.get("schema").value())
        && one.probe("alias")
            .map(SparkObject::toString)
            .equals(other.probe("alias").map(SparkObject::toString))
        && one.get("sameResult", other).as(Boolean.class);
  }

  /** Spark tags a plan with the Datasets that hold it, to detect ambiguous self-joins. */
  private static Set<Object> datasetIds(SparkObject node) {
    return node
        .list(
            "getTagValue", SparkObject.module(SparkObject.classic("Dataset")).get("DATASET_ID_TAG"))
        .stream()
        .map(SparkObject::value)
        .collect(toSet());
  }
}
