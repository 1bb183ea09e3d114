package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.HiddenPartitions;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.PartitionFolders;
import io.github.planassert.internal.spark.sizes.Partitions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the size of each partition of a real table: from its catalog, or else from its files. */
final class PartitionSizes {
  private static final int LISTED_AT_ONCE = 500;

  private final SparkSession session;
  private final SparkObject relation;
  private final Progress progress;
  private final List<String> columns;

  PartitionSizes(SparkSession session, SparkObject relation, Progress progress) {
    this.session = session;
    this.relation = relation;
    this.progress = progress;
    columns = Storage.partitionColumnsOf(relation);
  }

  /**
   * A table without partitions has one with an empty name.
   *
   * @param measured whether the sizes are needed, and not only which of them Hive lacks
   */
  Partitions ofFiles(boolean measured) {
    boolean isHives = relation.is("HiveTableRelation");
    if (!measured && !(isHives && !columns.isEmpty())) {
      return Partitions.UNSTATED;
    }
    if (!isHives && Storage.of(relation) != Storage.CATALOG_PARTITIONS) {
      return Partitions.of(ofIndex(relation.get("relation")));
    }
    SparkObject table = Mark.catalogEntry(relation).orElseThrow();
    if (columns.isEmpty()) {
      return Partitions.of(Map.of("", bytesAt(List.of(table), table).get(0)));
    }
    progress.within("asking the catalog for its partitions");
    List<SparkObject> all =
        Sessions.state(session).get("catalog").list("listPartitions", table.get("identifier"));
    Map<String, Long> folders = isHives ? inMetastore(all) : inStatistics(all, table);
    List<SparkObject> missing =
        all.stream().filter(partition -> !folders.containsKey(folderOf(partition))).toList();
    for (int done = 0; measured && done < missing.size(); done += LISTED_AT_ONCE) {
      progress.within("listed the files of " + done + " of " + missing.size() + " partitions");
      List<SparkObject> batch =
          missing.subList(done, Math.min(missing.size(), done + LISTED_AT_ONCE));
      Iterator<Long> bytes = bytesAt(batch, table).iterator();
      batch.forEach(partition -> folders.put(folderOf(partition), bytes.next()));
    }
    return Partitions.of(folders)
        .withUnmeasured(isHives ? missing.stream().map(this::folderOf).collect(toSet()) : Set.of());
  }

  /** Iceberg estimates by rows. Files from before a change of the partitioning fit no one list. */
  Partitions ofIceberg(double bytesPerRow) {
    SparkObject table = Tables.sourceOf(relation);
    if (!IcebergScans.isIcebergs(table) || columns.isEmpty()) {
      return Partitions.UNSTATED;
    }
    progress.within("reading its manifests");
    List<String> names = HiddenPartitions.namesOf(table);
    Dataset<Row> partitions =
        session.table(
            SnapshotTables.quoted(Tables.of(relation).orElseThrow().identifier()) + ".partitions");
    SparkObject spec = table.get("table").get("spec");
    StructField[] fields = HiddenPartitions.fieldsOf(table);
    if (fields.length != names.size()
        || Arrays.stream(fields).anyMatch(field -> field.dataType().equals(DataTypes.BinaryType))) {
      return Partitions.UNSTATED;
    }
    Map<String, Long> folders = new HashMap<>();
    for (Row row :
        partitions
            .selectExpr(
                Stream.concat(
                        Stream.of("spec_id", "record_count"),
                        Arrays.stream(fields)
                            .map(
                                field ->
                                    "string(partition."
                                        + SnapshotTables.quoted(List.of(field.name()))
                                        + ")"))
                    .toArray(String[]::new))
            .collectAsList()) {
      if (row.getInt(0) != spec.number("specId")) {
        return Partitions.UNSTATED;
      }
      folders.merge(
          PartitionFolders.print(names, i -> Optional.ofNullable(row.getString(2 + i))),
          Math.round(row.getLong(1) * bytesPerRow),
          Long::sum);
    }
    return Partitions.of(folders);
  }

  /** As Spark takes them when it prunes a table of Hive's, for which it never lists files. */
  private Map<String, Long> inMetastore(List<SparkObject> partitions) {
    Map<String, Long> folders = new HashMap<>();
    for (SparkObject partition : partitions) {
      Stream.of("rawDataSize", "totalSize")
          .flatMap(key -> partition.get("parameters").find("get", key).stream())
          .map(bytes -> Long.valueOf(bytes.toString()))
          .filter(bytes -> bytes > 0)
          .findFirst()
          .ifPresent(bytes -> folders.put(folderOf(partition), bytes));
    }
    return folders;
  }

  /**
   * Spark measures the files of such partitions, so their statistics must be current. A metastore
   * notes a size when a partition is added, and does not learn of Spark's later writes.
   */
  private Map<String, Long> inStatistics(List<SparkObject> partitions, SparkObject table) {
    Map<String, Long> folders = new HashMap<>();
    partitions.forEach(
        partition ->
            partition
                .find("stats")
                .ifPresent(own -> folders.put(folderOf(partition), own.number("sizeInBytes"))));
    boolean mayBeStale =
        Sessions.conf(session).getConfString("spark.sql.catalogImplementation").equals("hive")
            && table
                .find("provider")
                .filter(provider -> provider.toString().equalsIgnoreCase("hive"))
                .isEmpty()
            && partitions.stream()
                .flatMap(partition -> partition.find("stats").stream())
                .anyMatch(own -> own.find("rowCount").isEmpty());
    boolean current =
        table
            .find("stats")
            .map(
                whole ->
                    whole.number("sizeInBytes")
                        == folders.values().stream().mapToLong(Long::longValue).sum())
            .orElse(!mayBeStale);
    folders.values().removeIf(bytes -> !current || bytes == 0);
    return folders;
  }

  private String folderOf(SparkObject partition) {
    Map<String, String> values = Sessions.toMap(partition.get("spec"));
    return PartitionFolders.print(columns, i -> Optional.ofNullable(values.get(columns.get(i))));
  }

  private Map<String, Long> ofIndex(SparkObject files) {
    progress.within("listing its files");
    StructType schema = files.get("partitionSchema").as(StructType.class);
    Map<String, Long> folders = new HashMap<>();
    for (SparkObject folder : files.get("location").list("listFiles", List.of(), List.of())) {
      InternalRow values = folder.get("values").as(InternalRow.class);
      folders.merge(
          PartitionFolders.print(
              columns, i -> PartitionFolders.text(values, i, schema.fields()[i].dataType())),
          folder.list("files").stream().mapToLong(file -> file.number("getLen")).sum(),
          Long::sum);
    }
    return folders;
  }

  /** In the order given. */
  private List<Long> bytesAt(List<SparkObject> tablesOrPartitions, SparkObject table) {
    return SparkObject.module("execution.command.CommandUtils")
        .list(
            "calculateMultipleLocationSizes",
            session,
            table.get("identifier"),
            tablesOrPartitions.stream()
                .map(place -> Scala.option(place.get("storage").find("locationUri").orElse(null)))
                .toList())
        .stream()
        .map(bytes -> bytes.as(Long.class))
        .toList();
  }
}
