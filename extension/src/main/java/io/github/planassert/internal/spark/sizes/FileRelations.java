package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Labels a relation on files with an option, which Spark compares and no reader uses. */
public final class FileRelations {
  private FileRelations() {}

  public static boolean isOne(SparkObject node) {
    return node.is("LogicalRelation") && node.get("relation").is("HadoopFsRelation");
  }

  /** Any other node is returned as it is. */
  public static SparkObject withOption(
      SparkSession session, SparkObject node, String key, String value) {
    if (!isOne(node)) {
      return node;
    }
    SparkObject files = node.get("relation");
    SparkObject options = files.get("options").get("updated", key, value);
    return node.copy(
        Map.of("relation", files.copy(Map.of("sparkSession", session, "options", options))));
  }
}
