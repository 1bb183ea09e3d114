package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.StructType;

/**
 * Writes the statement that makes a table or view of a snapshot. No text of the file reaches it
 * unchecked.
 */
final class Ddl {
  /** Any other source could connect to something as it is created. */
  private static final Set<String> FORMATS =
      Set.of(
          "parquet",
          "orc",
          "csv",
          "json",
          "text",
          "avro",
          "xml",
          "binaryfile",
          "hive",
          "delta",
          "iceberg");

  private static final String NAME = "(?:[\\w.]|`[^`]*+`)++";
  private static final Pattern TRANSFORM =
      Pattern.compile(NAME + "(\\(" + NAME + "(, ?" + NAME + ")*+\\))?");

  private Ddl() {}

  static String of(Definition definition) {
    List<String> parts = SnapshotTables.partsOf(definition.name());
    if (definition.name().matches("(?s).*[/\\\\:].*")) {
      throw new IllegalArgumentException("its name is a location, which a test never follows");
    }
    String name =
        SnapshotTables.quoted(
            parts.size() > 2
                ? parts
                : List.of(
                    "spark_catalog",
                    parts.size() == 1 ? "default" : parts.get(0),
                    parts.get(parts.size() - 1)));
    if (definition instanceof Definition.View view) {
      return "CREATE VIEW IF NOT EXISTS "
          + name
          + columns(" ", view.columns())
          + " AS "
          + view.sql();
    }
    Definition.StoredTable table = (Definition.StoredTable) definition;
    if (!FORMATS.contains(table.format())) {
      throw new IllegalArgumentException(
          "a table of the format "
              + table.format()
              + " needs options, which a snapshot does not hold");
    }
    if (!table.partitionedBy().stream().allMatch(TRANSFORM.asMatchPredicate())) {
      throw new IllegalArgumentException(table.partitionedBy() + " are no partition columns");
    }
    Definition.Buckets buckets = table.buckets();
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " ("
        + StructType.fromDDL(String.join(", ", table.schema())).toDDL()
        + ") USING "
        + table.format()
        + (table.partitionedBy().isEmpty()
            ? ""
            : " PARTITIONED BY (" + String.join(", ", table.partitionedBy()) + ")")
        + (buckets == null
            ? ""
            : columns(" CLUSTERED BY ", buckets.by())
                + columns(" SORTED BY ", buckets.sortedBy())
                + " INTO "
                + buckets.count()
                + " BUCKETS")
        + (table.properties().isEmpty()
            ? ""
            : table.properties().entrySet().stream()
                .map(
                    property ->
                        "'"
                            + property.getKey()
                            + "' = '"
                            + property.getValue().replaceAll("[^\\w-]", "")
                            + "'")
                .collect(joining(", ", " TBLPROPERTIES (", ")")));
  }

  static String columns(String keyword, List<String> names) {
    return names.isEmpty()
        ? ""
        : names.stream()
            .map(name -> SnapshotTables.quoted(List.of(name)))
            .collect(joining(", ", keyword + "(", ")"));
  }
}
