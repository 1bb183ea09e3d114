package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.SparkObject;
import io.github.planassert.internal.spark.Trees;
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
    return leaves.stream().anyMatch(leaf -> readsDeltaLog(leaf) || infersSchema(leaf))
        || leaves.stream().allMatch(Housekeeping::isCommandResult);
  }

  /** {@code show()} turns the result of a write into local rows without columns. */
  private static boolean isCommandResult(SparkObject leaf) {
    return leaf.is("CommandResult") || (leaf.is("LocalRelation") && leaf.list("output").isEmpty());
  }

  /** Inside a Delta command, a query on rows in memory handles file lists, unless it writes. */
  static boolean isBookkeepingWithinWrite(Execution execution) {
    SparkObject analyzed = execution.query().get("analyzed");
    return !analyzed.is("Command")
        && !execution.name().matches("deltaTransactionalWrite|rdd|localCheckpoint")
        && Trees.allLeaves(analyzed).stream().allMatch(leaf -> leaf.is("LocalRelation"));
  }

  static boolean isDeltaState(SparkObject rdd) {
    return rdd.find("name")
        .filter(name -> name.toString().matches("Delta (Table State|Source Snapshot).*"))
        .isPresent();
  }

  private static boolean readsDeltaLog(SparkObject leaf) {
    if (leaf.is("LogicalRDD")) {
      return isDeltaState(leaf.get("rdd"));
    }
    return filesOf(leaf).filter(files -> files.get("location").is("DeltaLogFileIndex")).isPresent();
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
