package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Table;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Tells Delta's own work from the job's, and knows what its commands do outside any plan. */
final class DeltaLake implements Format, Format.Writer {

  @Override
  public String name() {
    return "delta";
  }

  @Override
  public boolean owns(SparkObject source) {
    return source.is("HadoopFsRelation")
        ? source.get("location").is("TahoeFileIndex")
        : source.value().getClass().getName().startsWith("org.apache.spark.sql.delta.");
  }

  @Override
  public Storage storage() {
    return Storage.TABLE_FORMAT;
  }

  @Override
  public Optional<Table> tableOf(SparkObject source) {
    boolean isV2 = source.is("DeltaTableV2");
    if (!isV2 && !source.is("HadoopFsRelation")) {
      return Optional.empty();
    }
    Optional<SparkObject> entry = isV2 ? source.find("catalogTable") : Optional.empty();
    return entry
        .map(Tables::ofCatalog)
        .or(
            () ->
                Optional.of(
                    Tables.at(List.of((isV2 ? source : source.get("location")).string("path")))));
  }

  @Override
  public Optional<Table> targetOf(SparkObject command) {
    if (command.isAny("MergeIntoCommand", "UpdateCommand", "DeleteCommand")) {
      return Writes.firstTable(command.get("target"));
    }
    return command.is("DeltaDynamicPartitionOverwriteCommand")
        ? Writes.firstTable(command.get("table"))
        : Optional.empty();
  }

  @Override
  public Map<String, String> settingsFor(String catalog) {
    return SparkObject.findClass("delta.catalog.DeltaCatalog").isEmpty()
        ? Map.of()
        : Map.of(
            "spark.sql.extensions",
            "io.delta.sql.DeltaSparkSessionExtension",
            Catalogs.SESSION,
            Catalogs.DELTA);
  }

  @Override
  public Map<String, String> propertiesOf(SparkObject relation) {
    return Sessions.toMap(relation.get("location").get("metadata").get("configuration"));
  }

  /** A filter on the source of a generated partition column implies one on that column. */
  @Override
  public List<SparkObject> derivedConditions(SparkObject leaf, List<SparkObject> conditions) {
    SparkObject generated = SparkObject.module("delta.GeneratedColumn");
    SparkSession session = SparkSession.active();
    return indexOf(leaf)
        .filter(
            unused ->
                generated.get("partitionFilterOptimizationEnabled", session).as(Boolean.class))
        .map(index -> generated.list("generatePartitionFilters", session, index, conditions, leaf))
        .orElse(List.of());
  }

  @Override
  public Optional<RowChange> rowChangeOf(SparkObject command) {
    return command.isAny("MergeIntoCommand", "UpdateCommand", "DeleteCommand")
            && command.value().getClass().getName().contains(".delta.")
        ? Optional.of(new DeltaRowChange(command))
        : Optional.empty();
  }

  @Override
  public Optional<Writer> writerOf(String execution) {
    return execution.equals("deltaTransactionalWrite") ? Optional.of(this) : Optional.empty();
  }

  /**
   * It skips an optimized write's shuffle for input of one partition, as fixtures are, so the
   * settings decide and not what ran.
   */
  @Override
  public boolean shuffles(
      SparkSession session,
      Table table,
      Map<String, String> options,
      Map<String, String> settings) {
    return Optional.ofNullable(
            options.getOrDefault(
                "optimizeWrite", settings.get("spark.databricks.delta.optimizeWrite.enabled")))
        .or(
            () ->
                metadataOf(session, table)
                    .flatMap(
                        metadata ->
                            metadata
                                .get("configuration")
                                .find("get", "delta.autoOptimize.optimizeWrite"))
                    .map(SparkObject::toString))
        .filter(Boolean::parseBoolean)
        .isPresent();
  }

  @Override
  public boolean isState(SparkObject rdd) {
    return rdd.find("name")
        .filter(name -> name.toString().matches("Delta (Table State|Source Snapshot).*"))
        .isPresent();
  }

  @Override
  public boolean isLog(SparkObject leaf) {
    return (leaf.is("LogicalRDD") && isState(leaf.get("rdd")))
        || indexOf(leaf).filter(index -> index.is("DeltaLogFileIndex")).isPresent()
        || (leaf.isAny("LogicalRDD", "LocalRelation")
            && columnsOf(leaf)
                .containsAll(List.of("txn", "add", "remove", "metaData", "protocol")));
  }

  @Override
  public boolean isFileList(SparkObject plan) {
    return columnsOf(plan).equals(List.of("path", "deletionVectorId"))
        && Trees.leaves(plan).stream()
            .allMatch(leaf -> leaf.isAny("LocalRelation", "LocalTableScanExec"));
  }

  @Override
  public boolean isCompaction(SparkObject query) {
    return pickedFiles(query)
        .anyMatch(index -> index.string("actionType").equalsIgnoreCase("optimize"));
  }

  @Override
  public boolean readsPickedFiles(SparkObject scan) {
    return scan.is("FileSourceScanLike")
        && scan.get("relation").get("location").is("TahoeBatchFileIndex");
  }

  @Override
  public List<String> partitionColumnsOf(SparkSession session, Table table) {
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

  static Stream<SparkObject> pickedFiles(SparkObject query) {
    return Trees.leaves(query).stream()
        .flatMap(leaf -> indexOf(leaf).stream())
        .filter(index -> index.is("TahoeBatchFileIndex"));
  }

  static Optional<SparkObject> indexOf(SparkObject leaf) {
    return leaf.is("LogicalRelation") ? leaf.get("relation").probe("location") : Optional.empty();
  }

  private static List<String> columnsOf(SparkObject plan) {
    return plan.list("output").stream().map(column -> column.string("name")).toList();
  }
}
