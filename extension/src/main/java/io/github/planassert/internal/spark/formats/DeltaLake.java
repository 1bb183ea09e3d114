package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Tells Delta's own work from the job's, and knows what its commands do outside any plan. */
public final class DeltaLake {
  /** The name of the execution in which Delta writes rows. */
  public static final String WRITE = "deltaTransactionalWrite";

  private static final BlindSpot NO_REWRITE =
      new BlindSpot(
          "no row of the fixture matched, so Delta skipped the query that rewrites the table's files",
          "a row in the target table that the statement matches");

  private DeltaLake() {}

  public static boolean isState(SparkObject rdd) {
    return rdd.find("name")
        .filter(name -> name.toString().matches("Delta (Table State|Source Snapshot).*"))
        .isPresent();
  }

  /** Whether a leaf of a logical plan holds a table's log. */
  public static boolean isLog(SparkObject leaf) {
    return (leaf.is("LogicalRDD") && isState(leaf.get("rdd")))
        || indexOf(leaf).filter(index -> index.is("DeltaLogFileIndex")).isPresent()
        || (leaf.isAny("LogicalRDD", "LocalRelation")
            && columnsOf(leaf)
                .containsAll(List.of("txn", "add", "remove", "metaData", "protocol")));
  }

  /**
   * Whether a logical or physical plan is the list that Delta joins rows with to find their
   * deletion vectors.
   */
  public static boolean isFileList(SparkObject plan) {
    return columnsOf(plan).equals(List.of("path", "deletionVectorId"))
        && Trees.leaves(plan).stream()
            .allMatch(leaf -> leaf.isAny("LocalRelation", "LocalTableScanExec"));
  }

  public static boolean isCompaction(SparkObject query) {
    return pickedFiles(query)
        .anyMatch(index -> index.string("actionType").equalsIgnoreCase("optimize"));
  }

  /** Whether a physical scan reads the files that a MERGE, UPDATE or DELETE picked. */
  public static boolean readsPickedFiles(SparkObject scan) {
    return scan.is("FileSourceScanLike")
        && scan.get("relation").get("location").is("TahoeBatchFileIndex");
  }

  /** The terms on the target alone, by which the command picks its files before any query runs. */
  public static List<SparkObject> conditionsOnTarget(SparkObject command) {
    if (!changesRows(command)
        || (command.is("MergeIntoCommand")
            && !command.list("notMatchedBySourceClauses").isEmpty())) {
      return List.of();
    }
    Set<Long> target = Trees.outputIds(command.get("target"));
    return command.find("condition").stream()
        .flatMap(condition -> Trees.conjuncts(condition).stream())
        .filter(
            term ->
                term.flag("deterministic")
                    && target.containsAll(Trees.ids(term.list("references"))))
        .toList();
  }

  /**
   * Present if the command left out its rewrite, which it does when no row matches.
   *
   * @param queries the analyzed plans of the queries that it ran
   */
  public static Optional<BlindSpot> skippedRewrite(
      SparkObject command, List<SparkObject> queries, boolean wrote) {
    if (!changesRows(command)) {
      return Optional.empty();
    }
    long readsOfTarget =
        queries.stream()
            .filter(
                query -> pickedFiles(query).anyMatch(index -> !index.list("addFiles").isEmpty()))
            .count();
    boolean skipped;
    if (command.is("MergeIntoCommand")) {
      // One query finds the matching files, and another rewrites them.
      skipped =
          readsOfTarget < 2
              && !(command.list("matchedClauses").isEmpty()
                  && command.list("notMatchedBySourceClauses").isEmpty());
    } else {
      skipped =
          !wrote
              && !(command.is("DeleteCommand")
                  && (dropsWholePartitions(command)
                      || queries.stream().anyMatch(DeltaLake::marksRows)));
    }
    return skipped ? Optional.of(NO_REWRITE) : Optional.empty();
  }

  /** A property of a table, as last loaded. */
  public static Optional<String> propertyOf(SparkSession session, Table table, String key) {
    return metadataOf(session, table)
        .flatMap(metadata -> metadata.get("configuration").find("get", key))
        .map(SparkObject::toString);
  }

  public static List<String> partitionColumnsOf(SparkSession session, Table table) {
    return metadataOf(session, table)
        .map(metadata -> metadata.strings("partitionColumns"))
        .orElse(List.of());
  }

  private static Optional<SparkObject> metadataOf(SparkSession session, Table table) {
    List<String> name = table.identifier();
    if (table.paths().isEmpty() && !session.catalog().tableExists(table.fullName())) {
      return Optional.empty();
    }
    Object place =
        table.paths().isEmpty()
            ? SparkObject.create(
                "catalyst.TableIdentifier",
                name.get(name.size() - 1),
                Scala.option(name.get(name.size() - 2)))
            : table.paths().get(0);
    return SparkObject.module("delta.DeltaLog")
        .get("forTable", session, place)
        .get("unsafeVolatileSnapshot")
        .find("metadata");
  }

  public static boolean changesRows(SparkObject command) {
    return command.isAny("MergeIntoCommand", "UpdateCommand", "DeleteCommand")
        && command.value().getClass().getName().contains(".delta.");
  }

  private static boolean dropsWholePartitions(SparkObject delete) {
    List<String> partitions =
        Trees.leaves(delete.get("target")).stream()
            .flatMap(leaf -> indexOf(leaf).stream())
            .flatMap(
                index ->
                    Arrays.stream(index.get("partitionSchema").as(StructType.class).fieldNames()))
            .toList();
    return delete.find("condition").stream()
        .flatMap(condition -> condition.list("references").stream())
        .allMatch(column -> partitions.stream().anyMatch(column.string("name")::equalsIgnoreCase));
  }

  private static boolean marksRows(SparkObject query) {
    return Trees.leaves(query).stream().anyMatch(DeltaLake::isFileList);
  }

  private static Stream<SparkObject> pickedFiles(SparkObject query) {
    return Trees.leaves(query).stream()
        .flatMap(leaf -> indexOf(leaf).stream())
        .filter(index -> index.is("TahoeBatchFileIndex"));
  }

  private static Optional<SparkObject> indexOf(SparkObject leaf) {
    return leaf.is("LogicalRelation") ? leaf.get("relation").probe("location") : Optional.empty();
  }

  private static List<String> columnsOf(SparkObject plan) {
    return plan.list("output").stream().map(column -> column.string("name")).toList();
  }
}
