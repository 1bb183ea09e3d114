package io.github.planassert.internal.spark.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Partitions;
import io.github.planassert.internal.spark.sizes.SizeList;
import io.github.planassert.plan.Size;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot, sorted and with one value on each line, so that two of them diff well. */
public final class SnapshotText {
  private SnapshotText() {}

  /**
   * Text that a test takes. To stay within the limits, it gives up the longest lists of partitions.
   *
   * @param mostBytes the limit of a text file
   */
  public static String print(Snapshot snapshot, int mostBytes) {
    List<DeclaredSize> sizes = new ArrayList<>(snapshot.sizes());
    sizes.sort(
        comparing((DeclaredSize size) -> -size.partitions().listed().size())
            .thenComparing(DeclaredSize::table));
    int next = 0;
    while (true) {
      String text =
          print(
              Snapshot.of(
                  SizesFile.FORMAT, sizes, snapshot.definitions().values(), snapshot.settings()));
      long listed = sizes.stream().mapToLong(size -> size.partitions().listed().size()).sum();
      if (listed == 0
          || (listed < SizesFile.MOST_VALUES * 2L / 3
              && text.getBytes(UTF_8).length <= mostBytes)) {
        return checked(text, mostBytes);
      }
      for (long dropped = 0; dropped * 10 < listed; next++) {
        DeclaredSize size = sizes.get(next);
        dropped += size.partitions().listed().size();
        sizes.set(next, size.withPartitions(size.partitions().unnamed()));
        Progress.tell(
            "the "
                + size.partitions().count()
                + " partitions of "
                + size.table()
                + " are left out, since the file would be too large. To keep them, export that table to a file of its own.");
      }
    }
  }

  /** The same text, unless a test would refuse it. */
  static String checked(String text, int mostBytes) {
    String name = "Nothing was written, since a test would refuse the file. It";
    if (text.getBytes(UTF_8).length > mostBytes) {
      throw new IllegalArgumentException(
          name
              + " is larger than "
              + Size.format(mostBytes)
              + ". Keep only the tables that the tests read.");
    }
    var unused = new SizeList(SizeList.Kind.FILE, SizesFile.parse(name, text).sizes(), name);
    return text;
  }

  static String print(Snapshot snapshot) {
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
    return json(
        fields(
            "format",
            SizesFile.FORMAT,
            "settings",
            new TreeMap<>(snapshot.settings()),
            "tables",
            tables,
            "views",
            views));
  }

  static String json(Object content) {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    try {
      return new ObjectMapper()
              .writer(new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines))
              .writeValueAsString(content)
          + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Map<String, Object> fieldsOf(Definition.StoredTable table) {
    Definition.Buckets buckets = table.buckets();
    return fields(
        "path",
        table.isPath() ? true : null,
        "format",
        table.format(),
        "schema",
        table.schema().isEmpty() ? JsonNodeFactory.instance.arrayNode() : table.schema(),
        "partitionedBy",
        table.partitionedBy(),
        "buckets",
        buckets == null
            ? null
            : fields("count", buckets.count(), "by", buckets.by(), "sortedBy", buckets.sortedBy()),
        "properties",
        new TreeMap<>(table.properties()),
        "generated",
        new TreeMap<>(table.generated()),
        "unknown",
        table.unknown().stream().sorted().map(Gap.Kind::word).toList());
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
            : new TreeMap<>(partitions.listed()),
        "unmeasured",
        partitions.unmeasured().stream().sorted().toList());
  }

  /** From keys and values in turn, without those that are null or empty. */
  static Map<String, Object> fields(@Nullable Object... pairs) {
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
