package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Format;
import java.util.List;
import java.util.Optional;

/** Recognizes the queries that Spark and table formats run for their own purposes. */
final class Housekeeping {
  private Housekeeping() {}

  static boolean includes(Execution execution) {
    SparkObject analyzed = execution.query().get("analyzed");
    // Collecting a command's result reports the command a second time.
    if (execution.query().get("executedPlan").is("CommandResultExec")
        || analyzed.isAny(
            "AnalyzeTableCommand",
            "AnalyzeTablesCommand",
            "AnalyzeColumnCommand",
            "AnalyzePartitionCommand")) {
      return true;
    }
    if (analyzed.is("Command")) {
      return false;
    }
    List<SparkObject> leaves = Trees.allLeaves(analyzed);
    return leaves.stream()
            .anyMatch(leaf -> Format.any(format -> format.isLog(leaf)) || infersSchema(leaf))
        || leaves.stream().allMatch(Housekeeping::isCommandResult);
  }

  /** {@code show()} turns the result of a write into local rows without columns. */
  private static boolean isCommandResult(SparkObject leaf) {
    return leaf.is("CommandResult") || (leaf.is("LocalRelation") && leaf.list("output").isEmpty());
  }

  /** Inside a table format's command: compaction, and queries on lists of files in memory. */
  static boolean isBookkeepingWithinWrite(Execution execution) {
    SparkObject analyzed = execution.query().get("analyzed");
    return Format.any(format -> format.isCompaction(analyzed))
        || (!analyzed.is("Command")
            && !execution.name().matches("rdd|localCheckpoint")
            && Format.first(format -> format.writerOf(execution.name())).isEmpty()
            && Trees.allLeaves(analyzed).stream().allMatch(leaf -> leaf.is("LocalRelation")));
  }

  /** The CSV and JSON readers sample their files as text, with this private option set. */
  private static boolean infersSchema(SparkObject leaf) {
    return filesOf(leaf)
        .filter(
            files ->
                !leaf.flag("isStreaming")
                    && files.get("fileFormat").is("TextFileFormat")
                    && files.get("options").find("get", "__globPaths__").isPresent())
        .isPresent();
  }

  private static Optional<SparkObject> filesOf(SparkObject leaf) {
    return leaf.is("LogicalRelation")
        ? leaf.find("relation").filter(relation -> relation.is("HadoopFsRelation"))
        : Optional.empty();
  }
}
