package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.formats.TableGaps;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

  private static final String MODE = "write.distribution-mode";
  private static final String NAME = "(?:[\\w.]|`[^`]*+`)++";
  private static final Pattern TRANSFORM =
      Pattern.compile(NAME + "(\\(" + NAME + "(, ?" + NAME + ")*+\\))?");

  private Ddl() {}

  static boolean canMake(String format) {
    return FORMATS.contains(format);
  }

  static String nameOf(Definition definition) {
    if (definition.name().matches("(?s).*[/\\\\:].*")) {
      throw new IllegalArgumentException("its name is a location, which a test never follows");
    }
    return SnapshotTables.quoted(Snapshot.placeOf(definition));
  }

  /**
   * Those that the table is made with. It lacks its order until a second statement has set that.
   */
  static Map<String, String> propertiesOf(Definition.StoredTable table) {
    Map<String, String> properties = new TreeMap<>(table.properties());
    Set<Gap.Kind> unknown = new HashSet<>(table.unknown());
    properties.remove(PlannerKeys.PARTITION_PROVIDER);
    if (properties.remove(PlannerKeys.SORT_ORDER) != null) {
      unknown.add(Gap.Kind.LAYOUT);
    }
    if (!unknown.isEmpty()) {
      properties.put(TableGaps.KEY, TableGaps.print(unknown));
    }
    properties.replaceAll((key, value) -> value.replaceAll("[^\\w-]", ""));
    return properties;
  }

  /** The statements that give an Iceberg table its order; none if it cannot be written as SQL. */
  static List<String> ordering(Definition.StoredTable table) {
    String order = table.properties().getOrDefault(PlannerKeys.SORT_ORDER, "");
    if (!order.matches("[\\w.(), ]+")) {
      return List.of();
    }
    String alter = "ALTER TABLE " + nameOf(table);
    // The statement sets the mode as well.
    String mode = propertiesOf(table).get(MODE);
    return List.of(
        alter + " WRITE ORDERED BY " + order,
        alter + setting(MODE, mode),
        alter
            + setting(
                TableGaps.KEY,
                table.unknown().isEmpty() ? null : TableGaps.print(table.unknown())));
  }

  private static String setting(String property, @Nullable String value) {
    return value == null
        ? " UNSET TBLPROPERTIES ('" + property + "')"
        : " SET TBLPROPERTIES ('" + property + "' = '" + value + "')";
  }

  static String of(Definition definition) {
    String name = nameOf(definition);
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
    if (!table.untyped().isEmpty()) {
      throw new IllegalArgumentException(
          "event logs do not show the types of its columns. Add a type to "
              + String.join(", ", table.untyped())
              + " in the file, or create the table in a setup script.");
    }
    Map<String, String> properties = propertiesOf(table);
    if (!table.partitionedBy().stream().allMatch(TRANSFORM.asMatchPredicate())) {
      throw new IllegalArgumentException(table.partitionedBy() + " are no partition columns");
    }
    Definition.Buckets buckets = table.buckets();
    // A count reads no column, and Spark makes no table without one.
    boolean lacksData =
        table.unknown().contains(Gap.Kind.COLUMNS)
            && table.schema().size() == table.partitionedBy().size();
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " ("
        + (lacksData ? table.columns().add("unseen", "string") : table.columns()).toDDL()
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
        + (properties.isEmpty()
            ? ""
            : properties.entrySet().stream()
                .map(property -> "'" + property.getKey() + "' = '" + property.getValue() + "'")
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
