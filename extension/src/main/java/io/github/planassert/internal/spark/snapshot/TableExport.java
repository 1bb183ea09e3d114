package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.PartitionFolders;
import io.github.planassert.internal.spark.sizes.Partitions;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads one table of a real catalog: its layout, and the sizes that its planner works with. */
final class TableExport {
  private final SparkSession session;
  private final SparkObject relation;
  private final String name;
  private final boolean withValues;
  private final Optional<SparkObject> entry;
  private final Optional<SparkObject> files;

  TableExport(SparkSession session, SparkObject relation, String name, boolean withValues) {
    this.session = session;
    this.relation = relation;
    this.name = name;
    this.withValues = withValues;
    entry = Mark.catalogEntry(relation);
    files = relation.probe("relation").filter(found -> found.is("HadoopFsRelation"));
  }

  Definition definition() {
    boolean isV2 = relation.is("DataSourceV2Relation");
    List<String> partitions =
        isV2
            ? relation.get("table").list("partitioning").stream()
                .map(transform -> transform.string("describe"))
                .toList()
            : Storage.partitionColumnsOf(relation).stream()
                .map(TableExport::quoteIfNeeded)
                .toList();
    StructType schema =
        SparkObject.module("catalyst.util.CharVarcharUtils")
            .get("getRawSchema", relation.get("schema"))
            .as(StructType.class);
    Map<String, String> properties = new TreeMap<>();
    if (isV2) {
      Map<?, ?> all = relation.get("table").get("properties").as(Map.class);
      all.forEach((key, value) -> properties.put(key.toString(), String.valueOf(value)));
    } else {
      tableFormat().ifPresent(own -> properties.putAll(own.propertiesOf(files.orElseThrow())));
    }
    String format =
        isV2
            ? properties.getOrDefault("provider", relation.get("table").type())
            : tableFormat()
                .map(Format::name)
                .or(
                    () ->
                        files
                            .flatMap(found -> found.get("fileFormat").probe("shortName"))
                            .or(() -> entry.flatMap(table -> table.find("provider")))
                            .map(SparkObject::toString))
                .orElse("unknown");
    properties.keySet().removeIf(key -> !PlannerKeys.isTableProperty(key));
    return new Definition.StoredTable(
        name,
        format.toLowerCase(Locale.ROOT),
        Arrays.stream(((StructType) bare(schema)).fields()).map(StructField::toDDL).toList(),
        partitions,
        // Spark reads no table of Hive's by its buckets.
        files
            .filter(
                unused ->
                    entry
                        .flatMap(table -> table.find("provider"))
                        .filter(provider -> provider.toString().equalsIgnoreCase("hive"))
                        .isEmpty())
            .flatMap(found -> found.find("bucketSpec"))
            .map(Definition.Buckets::of)
            .orElse(null),
        properties);
  }

  /** Empty for a source that has none, such as JDBC. */
  Optional<DeclaredSize> size() {
    if (files.isEmpty() && !relation.is("HiveTableRelation")) {
      return estimate();
    }
    Optional<SparkObject> statistics =
        entry.filter(unused -> tableFormat().isEmpty()).flatMap(table -> table.find("stats"));
    boolean partitioned = !Storage.partitionColumnsOf(relation).isEmpty();
    Map<String, Long> folders =
        statistics.isPresent() && !(partitioned && withValues)
            ? Map.of()
            : files.map(this::foldersOfFiles).orElseGet(this::foldersOfHive);
    Map<String, DeclaredSize.ColumnStatistics> columns = new HashMap<>();
    statistics.ifPresent(
        all ->
            all.get("colStats")
                .entries()
                .forEach(
                    (key, column) ->
                        columns.put(
                            key,
                            new DeclaredSize.ColumnStatistics(
                                number(column, "distinctCount"),
                                number(column, "nullCount"),
                                value(column, "min"),
                                value(column, "max"),
                                number(column, "avgLen"),
                                number(column, "maxLen")))));
    return Optional.of(
        new DeclaredSize(
            name,
            statistics
                .map(all -> all.number("sizeInBytes"))
                .orElseGet(() -> folders.values().stream().mapToLong(Long::longValue).sum()),
            statistics.map(all -> number(all, "rowCount")).orElse(null),
            columns,
            statistics.isPresent(),
            partitioned && withValues ? Partitions.of(folders) : Partitions.UNSTATED));
  }

  private Optional<DeclaredSize> estimate() {
    // Not the optimized plan of a Dataset, which is the cache if the table is cached.
    SparkObject statistics =
        Sessions.state(session).get("optimizer").get("execute", relation).get("stats");
    BigInteger bytes = Scala.bigInteger(statistics.get("sizeInBytes"));
    if (bytes.bitLength() > 62) {
      if (!Storage.isRelation(relation)) {
        throw new IllegalArgumentException(
            "Spark has no size for this temporary view. Export the tables that it reads.");
      }
      return Optional.empty();
    }
    Long rows = number(statistics, "rowCount");
    return Optional.of(
        new DeclaredSize(
            name,
            bytes.longValueExact(),
            rows,
            Map.of(),
            null,
            withValues && rows != null && rows > 0
                ? Partitions.of(foldersOfIceberg(bytes.doubleValue() / rows))
                : Partitions.UNSTATED));
  }

  private Map<String, Long> foldersOfFiles(SparkObject found) {
    StructType schema = found.get("partitionSchema").as(StructType.class);
    Map<String, Long> folders = new HashMap<>();
    for (SparkObject folder : found.get("location").list("listFiles", List.of(), List.of())) {
      InternalRow values = folder.get("values").as(InternalRow.class);
      folders.merge(
          PartitionFolders.print(
              List.of(schema.fieldNames()),
              i -> PartitionFolders.text(values, i, schema.fields()[i].dataType())),
          folder.list("files").stream().mapToLong(file -> file.number("getLen")).sum(),
          Long::sum);
    }
    return folders;
  }

  private Map<String, Long> foldersOfHive() {
    SparkObject table = entry.orElseThrow();
    List<String> columns = table.strings("partitionColumnNames");
    if (columns.isEmpty()) {
      return Map.of("", bytesAt(table));
    }
    Map<String, Long> folders = new HashMap<>();
    for (SparkObject partition :
        Sessions.state(session).get("catalog").list("listPartitions", table.get("identifier"))) {
      Map<String, String> values = Sessions.toMap(partition.get("spec"));
      folders.put(
          PartitionFolders.print(columns, i -> Optional.ofNullable(values.get(columns.get(i)))),
          Stream.of("rawDataSize", "totalSize")
              .flatMap(key -> partition.get("parameters").find("get", key).stream())
              .map(bytes -> Long.valueOf(bytes.toString()))
              .filter(bytes -> bytes > 0)
              .findFirst()
              .orElseGet(() -> bytesAt(partition)));
    }
    return folders;
  }

  /**
   * Iceberg estimates by rows. Only partitions by a column's own value can be listed by that
   * column.
   */
  private Map<String, Long> foldersOfIceberg(double bytesPerRow) {
    List<SparkObject> transforms =
        relation.is("DataSourceV2Relation") && IcebergScans.isIcebergs(relation.get("table"))
            ? relation.get("table").list("partitioning")
            : List.of();
    if (transforms.isEmpty()
        || !transforms.stream()
            .allMatch(transform -> transform.string("name").equals("identity"))) {
      return Map.of();
    }
    List<String> columns = Storage.partitionColumnsOf(relation);
    Map<String, Long> folders = new HashMap<>();
    for (Row row :
        session
            .table(
                SnapshotTables.quoted(Tables.of(relation).orElseThrow().identifier())
                    + ".partitions")
            .selectExpr(
                Stream.concat(
                        columns.stream()
                            .map(
                                column ->
                                    "string(partition."
                                        + SnapshotTables.quoted(List.of(column))
                                        + ")"),
                        Stream.of("record_count"))
                    .toArray(String[]::new))
            .collectAsList()) {
      folders.merge(
          PartitionFolders.print(columns, i -> Optional.ofNullable(row.getString(i))),
          Math.round(row.getLong(columns.size()) * bytesPerRow),
          Long::sum);
    }
    return folders;
  }

  private long bytesAt(SparkObject tableOrPartition) {
    return SparkObject.module("execution.command.CommandUtils")
        .get(
            "calculateSingleLocationSize",
            Sessions.state(session),
            entry.orElseThrow().get("identifier"),
            Scala.option(tableOrPartition.get("storage").find("locationUri").orElse(null)))
        .as(Long.class);
  }

  /** One that keeps its own list of the files. */
  private Optional<Format> tableFormat() {
    return files.flatMap(Format::of);
  }

  /** Without comments, defaults and other metadata, which are production's own business. */
  private static DataType bare(DataType type) {
    if (type instanceof StructType struct) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(
                  field ->
                      DataTypes.createStructField(
                          field.name(), bare(field.dataType()), field.nullable()))
              .toArray(StructField[]::new));
    }
    if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(bare(array.elementType()));
    }
    return type instanceof MapType map
        ? DataTypes.createMapType(bare(map.keyType()), bare(map.valueType()))
        : type;
  }

  private static String quoteIfNeeded(String column) {
    return column.matches("[A-Za-z_]\\w*") ? column : SnapshotTables.quoted(List.of(column));
  }

  private static @Nullable Long number(SparkObject statistics, String key) {
    return statistics.find(key).map(value -> value.as(Number.class).longValue()).orElse(null);
  }

  private @Nullable String value(SparkObject statistics, String key) {
    return statistics
        .find(key)
        .filter(unused -> withValues)
        .map(SparkObject::toString)
        .orElse(null);
  }
}
