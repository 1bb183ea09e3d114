package io.github.planassert.internal.spark.snapshot;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.bridge.SettingTypes;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Partitions;
import io.github.planassert.internal.spark.sizes.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads a sizes file of any format. */
public final class SizesFile {
  static final int FORMAT = 3;
  private static final int DEEPEST = 16;
  private static final int MOST_CONTAINERS = 400_000;
  static final int MOST_VALUES = 1_500_000;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private SizesFile() {}

  /**
   * The content of a file's text.
   *
   * @param file its name, for errors
   */
  public static Snapshot parse(String file, String text) {
    return read(tree(file, text));
  }

  static JsonFields tree(String file, String text) {
    try {
      requireModestShape(file, text);
      return new JsonFields(file, "", JSON.readTree(text));
    } catch (JsonProcessingException e) {
      String place =
          e.getLocation() == null
              ? ""
              : ", line "
                  + e.getLocation().getLineNr()
                  + ", column "
                  + e.getLocation().getColumnNr();
      throw new IllegalArgumentException(
          file
              + place
              + ": not valid JSON: "
              + e.getOriginalMessage()
              + ". The form is "
              + JsonFields.FORM,
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Before any tree is built: one of tiny values takes twenty times the memory of its text. */
  private static void requireModestShape(String file, String text) throws IOException {
    int depth = 0;
    int containers = 0;
    int values = 0;
    try (JsonParser tokens = new JsonFactory().createParser(text)) {
      for (JsonToken token = tokens.nextToken(); token != null; token = tokens.nextToken()) {
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        containers += token.isStructStart() ? 1 : 0;
        values += token.isScalarValue() ? 1 : 0;
        if (depth > DEEPEST) {
          throw new IllegalArgumentException(
              file
                  + " is nested deeper than the limit of "
                  + DEEPEST
                  + " levels. The form is "
                  + JsonFields.FORM);
        }
        if (containers > MOST_CONTAINERS || values > MOST_VALUES) {
          throw new IllegalArgumentException(
              file
                  + " is past the limit of "
                  + MOST_VALUES
                  + " values, or of "
                  + MOST_CONTAINERS
                  + " objects and lists. Keep only the tables that the tests read.");
        }
      }
    }
  }

  static Snapshot read(JsonFields root) {
    Long format = root.count("format");
    if (format != null && format > FORMAT) {
      throw root.invalid(
          "has the newer format "
              + format
              + ", and this planassert reads up to format "
              + FORMAT
              + ". Upgrade planassert, or export it again with this version's jar.");
    }
    root.only("tables", "views", "settings", "format", "toFillIn", "logged");
    boolean toFillIn = Objects.equals(root.flag("toFillIn"), true);
    JsonFields tables = root.at("tables");
    if (tables.keys().isEmpty() && root.at("views").keys().isEmpty()) {
      throw tables.invalid("names no table. The form is " + JsonFields.FORM);
    }
    List<DeclaredSize> sizes = new ArrayList<>();
    List<Definition> definitions = new ArrayList<>();
    for (String name : tables.keys()) {
      JsonFields table =
          tables
              .at(name)
              .only(
                  "size",
                  "rows",
                  "columns",
                  "partitions",
                  "analyzed",
                  "format",
                  "schema",
                  "partitionedBy",
                  "buckets",
                  "properties",
                  "generated",
                  "unmeasured",
                  "unknown",
                  "path",
                  "logged");
      boolean hasSize = table.has("size") || table.at("logged").has("size");
      if (!(toFillIn && isUnfilled(table)) && (hasSize || !table.has("schema"))) {
        sizes.add(size(name.strip(), table));
      }
      if (table.has("schema")) {
        definitions.add(table(name.strip(), table));
      }
    }
    for (String name : root.at("views").keys()) {
      JsonFields view = root.at("views").at(name).only("sql", "namespace", "columns");
      definitions.add(
          new Definition.View(
              name.strip(),
              requireNonNullElse(view.text("namespace"), "default"),
              view.texts("columns"),
              view.requiredText("sql")));
    }
    Map<String, String> settings = root.at("settings").settings(PlannerKeys::isSetting);
    // A newer Spark refuses some settings that it has removed.
    settings
        .entrySet()
        .removeIf(
            setting ->
                !SettingTypes.isRegistered(setting.getKey())
                    && !SettingTypes.takes(setting.getKey(), setting.getValue()));
    List<String> varying = root.at("logged").only("settings", "varying").texts("varying");
    if (!varying.isEmpty()) {
      settings.put(PlannerKeys.VARYING, String.join(",", varying));
    }
    return Snapshot.of(requireNonNullElse(format, 1L), sizes, definitions, settings);
  }

  /** In the guard's template: the figure that it wrote there is still no more than its guess. */
  static boolean isUnfilled(JsonFields table) {
    return table.keys().equals(List.of("size")) && Objects.equals(table.text("size"), "100GB");
  }

  private static DeclaredSize size(String name, JsonFields table) {
    if (table.object().path("size").asText().strip().equalsIgnoreCase("actual")) {
      table.only("size");
      return DeclaredSize.actual(name);
    }
    Map<String, DeclaredSize.ColumnStatistics> columns = new HashMap<>();
    for (String key : table.at("columns").keys()) {
      JsonFields column =
          table
              .at("columns")
              .at(key)
              .only("distinct", "nulls", "min", "max", "avgLength", "maxLength");
      columns.put(
          key,
          new DeclaredSize.ColumnStatistics(
              column.count("distinct"),
              column.count("nulls"),
              column.text("min"),
              column.text("max"),
              column.count("avgLength"),
              column.count("maxLength")));
    }
    Logged logged = LoggedFields.read(table);
    Span seen = logged.whole().size();
    return new DeclaredSize(
        name,
        seen == null ? table.bytes("size") : Logged.usual(seen),
        table.count("rows"),
        columns,
        table.flag("analyzed"),
        partitions(table).withUnmeasured(Set.copyOf(table.texts("unmeasured"))),
        logged);
  }

  private static Partitions partitions(JsonFields table) {
    JsonFields listed = table.at("partitions");
    if (!listed.object().isObject()) {
      Long count = table.count("partitions");
      if (count != null && count == 0) {
        throw listed.invalid("is 0. Give their number, or leave it out.");
      }
      return count == null ? Partitions.UNSTATED : Partitions.equal(count);
    }
    Map<String, Long> bytes = new HashMap<>();
    for (String folder : listed.keys()) {
      if (folder.indexOf('=') < 1) {
        throw listed.invalid(
            "has \""
                + folder
                + "\", but a partition is named as its folder is, such as \"day=2026-01-01\".");
      }
      bytes.put(folder, listed.bytes(folder));
    }
    return Partitions.of(bytes);
  }

  static Definition.StoredTable table(String name, JsonFields table) {
    JsonFields buckets = table.at("buckets").only("count", "by", "sortedBy");
    return new Definition.StoredTable(
        name,
        table.requiredText("format").toLowerCase(Locale.ROOT),
        table.texts("schema"),
        table.texts("partitionedBy"),
        table.has("buckets")
            ? new Definition.Buckets(
                (int) Math.min(Integer.MAX_VALUE, requireNonNullElse(buckets.count("count"), 0L)),
                buckets.texts("by"),
                buckets.texts("sortedBy"))
            : null,
        table.at("properties").settings((key, value) -> PlannerKeys.isTableProperty(key)),
        table.at("generated").settings((column, sql) -> true),
        table.texts("unknown").stream()
            .map(word -> gap(word, table.at("unknown")))
            .collect(toSet()),
        Objects.equals(table.flag("path"), true));
  }

  private static Gap.Kind gap(String word, JsonFields place) {
    return Arrays.stream(Gap.Kind.values())
        .filter(kind -> kind != Gap.Kind.SETTING && kind.word().equals(word))
        .findFirst()
        .orElseThrow(
            () ->
                place.invalid(
                    "has \"" + word + "\". The words are columns, partitions, layout and format."));
  }
}
