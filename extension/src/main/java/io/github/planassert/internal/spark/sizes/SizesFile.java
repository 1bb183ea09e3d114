package io.github.planassert.internal.spark.sizes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.planassert.internal.spark.bridge.ByteSizes;
import io.github.planassert.internal.spark.sizes.DeclaredSize.ColumnStatistics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON form of declared sizes. */
public final class SizesFile {
  private static final String FORM =
      "{\"tables\": {\"orders\": {\"size\": \"2TB\", \"rows\": 9000000000}}}";
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private final String file;

  private SizesFile(String file) {
    this.file = file;
  }

  /**
   * The sizes in a file's text.
   *
   * @param file its name, for errors
   */
  public static List<DeclaredSize> parse(String file, String text) {
    try {
      return new SizesFile(file).tables(JSON.readTree(text));
    } catch (JsonProcessingException e) {
      String place =
          e.getLocation() == null
              ? ""
              : ", line "
                  + e.getLocation().getLineNr()
                  + ", column "
                  + e.getLocation().getColumnNr();
      throw new IllegalArgumentException(
          file + place + ": not valid JSON: " + e.getOriginalMessage() + ". The form is " + FORM,
          e);
    }
  }

  public static String print(List<DeclaredSize> sizes) {
    ObjectNode root = JSON.createObjectNode();
    ObjectNode tables = root.putObject("tables");
    for (DeclaredSize size : sizes) {
      ObjectNode table =
          tables.putObject(size.table()).put("size", size.bytes()).put("rows", size.rows());
      ObjectNode columns = table.putObject("columns");
      new TreeMap<>(size.columns())
          .forEach(
              (name, column) ->
                  dropEmpty(
                      columns
                          .putObject(name)
                          .put("distinct", column.distinct())
                          .put("nulls", column.nulls())
                          .put("min", column.min())
                          .put("max", column.max())
                          .put("avgLength", column.avgLength())
                          .put("maxLength", column.maxLength())));
      dropEmpty(table);
    }
    return root.toPrettyString().replace("\r\n", "\n") + "\n";
  }

  private static void dropEmpty(ObjectNode object) {
    for (Iterator<JsonNode> values = object.elements(); values.hasNext(); ) {
      JsonNode value = values.next();
      if (value.isNull() || (value.isObject() && value.isEmpty())) {
        values.remove();
      }
    }
  }

  private List<DeclaredSize> tables(JsonNode root) {
    requireKeys(root, "the top level", List.of("tables"));
    List<String> names = keys(root.path("tables"), "tables");
    if (names.isEmpty()) {
      throw invalid("tables", "names no table. The form is " + FORM);
    }
    return names.stream().map(name -> table(name, root.get("tables").get(name))).toList();
  }

  private DeclaredSize table(String name, JsonNode table) {
    String place = "tables." + name;
    requireKeys(table, place, List.of("size", "rows", "columns"));
    JsonNode size = table.path("size");
    if (!size.isNumber() && !size.isTextual()) {
      throw invalid(place, "needs a \"size\": a number of bytes, or text such as \"2TB\".");
    }
    long bytes =
        size.isNumber()
            ? requireNonNull(count(table, "size", place))
            : ByteSizes.parse(size.asText(), file + " at " + place + ".size");
    Map<String, ColumnStatistics> columns = new HashMap<>();
    if (table.hasNonNull("columns")) {
      for (String column : keys(table.get("columns"), place + ".columns")) {
        columns.put(column, column(table.get("columns").get(column), place + ".columns." + column));
      }
    }
    return new DeclaredSize(name.strip(), bytes, count(table, "rows", place), columns);
  }

  private ColumnStatistics column(JsonNode column, String place) {
    requireKeys(
        column, place, List.of("distinct", "nulls", "min", "max", "avgLength", "maxLength"));
    return new ColumnStatistics(
        count(column, "distinct", place),
        count(column, "nulls", place),
        bound(column, "min", place),
        bound(column, "max", place),
        count(column, "avgLength", place),
        count(column, "maxLength", place));
  }

  private @Nullable String bound(JsonNode object, String key, String place) {
    if (object.path(key).isContainerNode()) {
      throw invalid(place + "." + key, "must be a value of the column, such as \"200\".");
    }
    return object.hasNonNull(key) ? object.get(key).asText() : null;
  }

  private @Nullable Long count(JsonNode object, String key, String place) {
    if (!object.hasNonNull(key)) {
      return null;
    }
    JsonNode value = object.get(key);
    if (!value.isNumber()
        || !value.canConvertToLong()
        || !value.canConvertToExactIntegral()
        || value.asLong() < 0) {
      throw invalid(
          place + "." + key,
          "is " + value + ", but must be a whole number that is not negative, without quotes.");
    }
    return value.asLong();
  }

  private void requireKeys(JsonNode object, String place, List<String> allowed) {
    for (String key : keys(object, place)) {
      if (!allowed.contains(key)) {
        throw invalid(
            place,
            "has the unknown key \""
                + key
                + "\". The keys are "
                + String.join(", ", allowed)
                + ".");
      }
    }
  }

  private List<String> keys(JsonNode object, String place) {
    if (!object.isObject()) {
      throw invalid(place, "must be a JSON object. The form is " + FORM);
    }
    List<String> keys = new ArrayList<>();
    object.fieldNames().forEachRemaining(keys::add);
    return keys;
  }

  private IllegalArgumentException invalid(String place, String problem) {
    return new IllegalArgumentException(file + " at " + place + ": " + problem);
  }
}
