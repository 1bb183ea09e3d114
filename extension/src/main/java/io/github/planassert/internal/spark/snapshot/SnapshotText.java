package io.github.planassert.internal.spark.snapshot;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Partitions;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot, sorted and with one value on each line, so that two of them diff well. */
public final class SnapshotText {
  private SnapshotText() {}

  public static String print(Snapshot snapshot) {
    Map<String, Map<String, Object>> tables = new TreeMap<>();
    Map<String, Object> views = new TreeMap<>();
    for (Definition definition : snapshot.definitions().values()) {
      if (definition instanceof Definition.View view) {
        views.put(
            view.name(),
            fields("namespace", view.namespace(), "columns", view.columns(), "sql", view.sql()));
      } else {
        tables.put(definition.name(), fieldsOf((Definition.StoredTable) definition));
      }
    }
    snapshot
        .sizes()
        .forEach(
            size ->
                tables
                    .computeIfAbsent(size.table(), unused -> new LinkedHashMap<>())
                    .putAll(fieldsOf(size)));
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    try {
      return new ObjectMapper()
              .writer(new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines))
              .writeValueAsString(
                  fields(
                      "format",
                      SizesFile.FORMAT,
                      "settings",
                      new TreeMap<>(snapshot.settings()),
                      "tables",
                      tables,
                      "views",
                      views))
          + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, Object> fieldsOf(Definition.StoredTable table) {
    Definition.Buckets buckets = table.buckets();
    return fields(
        "format",
        table.format(),
        "schema",
        table.schema(),
        "partitionedBy",
        table.partitionedBy(),
        "buckets",
        buckets == null
            ? null
            : fields("count", buckets.count(), "by", buckets.by(), "sortedBy", buckets.sortedBy()),
        "properties",
        new TreeMap<>(table.properties()));
  }

  private static Map<String, Object> fieldsOf(DeclaredSize size) {
    Map<String, Object> columns = new TreeMap<>();
    size.columns()
        .forEach(
            (name, column) ->
                columns.put(
                    name,
                    fields(
                        "distinct",
                        column.distinct(),
                        "nulls",
                        column.nulls(),
                        "min",
                        column.min(),
                        "max",
                        column.max(),
                        "avgLength",
                        column.avgLength(),
                        "maxLength",
                        column.maxLength())));
    Partitions partitions = size.partitions();
    return fields(
        "size",
        size.bytes(),
        "analyzed",
        size.analyzed(),
        "rows",
        size.rows(),
        "columns",
        columns,
        "partitions",
        partitions.listed().isEmpty() && partitions.count() > 0
            ? (Object) partitions.count()
            : new TreeMap<>(partitions.listed()));
  }

  /** From keys and values in turn, without those that are null or empty. */
  private static Map<String, Object> fields(@Nullable Object... pairs) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      if (value != null && !value.equals(List.of()) && !value.equals(Map.of())) {
        fields.put(String.valueOf(pairs[i]), value);
      }
    }
    return fields;
  }
}
