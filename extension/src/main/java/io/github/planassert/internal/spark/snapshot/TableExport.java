package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.DeltaTables;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.Partitions;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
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
  private final Progress progress;
  private final Optional<SparkObject> entry;
  private final Optional<SparkObject> files;

  TableExport(
      SparkSession session,
      SparkObject relation,
      String name,
      boolean withValues,
      Progress progress) {
    this.session = session;
    this.relation = relation;
    this.name = name;
    this.withValues = withValues;
    this.progress = progress;
    entry = Mark.catalogEntry(relation);
    files = relation.probe("relation").filter(found -> found.is("HadoopFsRelation"));
  }

  /**
   * Spark lists the files of a table without partitions as it resolves it, which statistics make
   * needless.
   */
  static Optional<SparkObject> withoutListing(SparkObject entry) {
    return Optional.of(entry)
        .filter(
            table ->
                table.find("stats").isPresent() && table.list("partitionColumnNames").isEmpty())
        .filter(
            table ->
                !table.get("schema").as(StructType.class).isEmpty()
                    && formatOf(table).matches("parquet|orc|csv|json|text|avro|hive"))
        .map(table -> SparkObject.module("execution.command.DDLUtils").get("readHiveTable", table));
  }

  /** Spark reads Hive's Parquet and ORC as its own, unless it is told not to. */
  private static String formatOf(SparkObject entry) {
    String provider =
        entry
            .find("provider")
            .map(SparkObject::toString)
            .orElse("unknown")
            .toLowerCase(Locale.ROOT);
    String serde =
        entry
            .get("storage")
            .find("serde")
            .map(SparkObject::toString)
            .orElse("")
            .toLowerCase(Locale.ROOT);
    return Stream.of("Parquet", "Orc")
        .filter(
            format ->
                provider.equals("hive")
                    && Boolean.parseBoolean(
                        SQLConf.get()
                            .getConfString("spark.sql.hive.convertMetastore" + format, "true")))
        .map(format -> format.toLowerCase(Locale.ROOT))
        .filter(serde::contains)
        .findFirst()
        .orElse(provider);
  }

  Definition definition() {
    boolean isV2 = relation.is("DataSourceV2Relation");
    List<String> partitions =
        isV2
            ? relation.get("table").list("partitioning").stream()
                .map(transform -> transform.string("describe"))
                .toList()
            : Storage.partitionColumnsOf(relation).stream()
                .map(SnapshotTables::quotedIfNeeded)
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
                            .map(SparkObject::toString))
                .or(() -> entry.map(TableExport::formatOf))
                .orElse("unknown");
    if (entry.isPresent() && !partitions.isEmpty() && Storage.of(relation) == Storage.FILES) {
      properties.put(PlannerKeys.PARTITION_PROVIDER, "filesystem");
    }
    properties.keySet().removeIf(key -> !PlannerKeys.isTableProperty(key));
    return new Definition.StoredTable(
        name,
        format.toLowerCase(Locale.ROOT),
        Arrays.stream(((StructType) bare(schema)).fields()).map(StructField::toDDL).toList(),
        partitions,
        // Spark reads no table of Hive's by its buckets.
        entry
            .filter(
                table ->
                    table
                        .find("provider")
                        .filter(provider -> !provider.toString().equalsIgnoreCase("hive"))
                        .isPresent())
            .flatMap(table -> table.find("bucketSpec"))
            .map(Definition.Buckets::of)
            .orElse(null),
        properties,
        tableFormat().map(unused -> DeltaTables.generatedIn(files.orElseThrow())).orElse(Map.of()),
        Set.of(),
        false);
  }

  /** Empty for a source that has none, such as JDBC. */
  Optional<DeclaredSize> size() {
    if (files.isEmpty() && !relation.is("HiveTableRelation")) {
      return estimate();
    }
    Optional<SparkObject> statistics = entry.flatMap(table -> table.find("stats"));
    boolean partitioned = !Storage.partitionColumnsOf(relation).isEmpty();
    Partitions folders =
        new PartitionSizes(session, relation, progress)
            .ofFiles(statistics.isEmpty() || (partitioned && withValues));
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
                .orElseGet(
                    () -> folders.listed().values().stream().mapToLong(Long::longValue).sum()),
            statistics.map(all -> number(all, "rowCount")).orElse(null),
            columns,
            statistics.isPresent(),
            partitioned && withValues ? folders : folders.unnamed()));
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
            withValues && rows != null && rows > 0 && relation.is("DataSourceV2Relation")
                ? new PartitionSizes(session, relation, progress)
                    .ofIceberg(bytes.doubleValue() / rows)
                : Partitions.UNSTATED));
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
