package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.FileRelations;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Turns a micro-batch into a batch query. Only a stream's own planner can plan its state, and that
 * one writes to the checkpoint.
 */
final class Streams {
  private Streams() {}

  static SparkObject withoutState(SparkObject query) {
    return Trees.rewrite(
        query,
        node -> {
          if (node.isAny("EventTimeWatermark", "UpdateEventTimeWatermarkColumn")
              || node.type().startsWith("WriteTo")) {
            return Trees.children(node).get(0);
          }
          return node.is("DeduplicateWithinWatermark")
              ? SparkObject.create(
                  "catalyst.plans.logical.Deduplicate", node.list("keys"), node.get("child"))
              : node;
        });
  }

  static SparkObject asFiles(SparkSession session, SparkObject leaf) {
    return FileRelations.withOption(session, leaf, Tables.OF_STREAM, "true")
        .copy(Map.of("isStreaming", false));
  }
}
