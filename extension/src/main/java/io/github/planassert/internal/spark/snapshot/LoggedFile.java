package io.github.planassert.internal.spark.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Span;
import io.github.planassert.plan.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds what event logs show to a sizes file, and leaves as it is whatever the file states itself.
 */
public final class LoggedFile {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String file;
  private final JsonFields root;
  private final ObjectNode tables;
  private final boolean isTemplate;

  /**
   * Takes the file's name, and its text if it exists. That is refused if a test would refuse it.
   */
  public LoggedFile(String file, Optional<String> text) {
    this.file = file;
    if (text.filter(content -> content.startsWith("{\"Event\":")).isPresent()) {
      throw new IllegalArgumentException(
          file + " is an event log. Name the sizes file first, and then the logs.");
    }
    root =
        text.filter(content -> !content.isBlank())
            .map(content -> SizesFile.tree(file, content))
            .orElse(new JsonFields(file, "", JSON.createObjectNode()));
    if (!root.keys().isEmpty()) {
      SizesFile.read(root);
    }
    ((ObjectNode) root.object()).put("format", SizesFile.FORMAT);
    objectAt("settings");
    tables = objectAt("tables");
    isTemplate = Objects.equals(root.flag("toFillIn"), true);
  }

  /** Takes a table of a catalog, or the ending of a path. */
  public void add(String name, boolean isPath, LoggedTable seen) {
    Table table =
        isPath ? new Table(name, List.of(), List.of("/" + name)) : Tables.ofNameOrPath(name);
    String key = keyFor(name, isPath);
    for (String other : fitting(table, key)) {
      if (!isUnfilled(other)) {
        return;
      }
      tables.remove(other);
    }
    if (isUnfilled(key)) {
      tables.remove(key);
    }
    JsonFields entry =
        new JsonFields(
            file, "tables." + key, tables.has(key) ? tables.get(key) : tables.putObject(key));
    if (entry.object().path("partitions").isObject()
        || entry.object().path("size").asText().strip().equalsIgnoreCase("actual")) {
      return;
    }
    ObjectNode fields = (ObjectNode) entry.object();
    Logged earlier = LoggedFields.read(entry);
    Definition.StoredTable known = entry.has("schema") ? SizesFile.table(key, entry) : null;
    if (known == null || known.unknown().contains(Gap.Kind.COLUMNS)) {
      fields.setAll(
          JSON.<ObjectNode>valueToTree(SnapshotText.fieldsOf(seen.definition(key, isPath, known))));
    }
    seen.add(earlier);
    Logged logged = seen.logged();
    boolean statesSize = entry.has("size") && earlier.whole().size() == null;
    boolean statesRows = statesSize || (entry.has("rows") && earlier.whole().rows() == null);
    Logged.Amount whole =
        new Logged.Amount(
            statesSize ? null : logged.whole().size(),
            statesRows ? null : logged.whole().rows(),
            statesSize ? 0 : logged.whole().partitions());
    if (!statesSize) {
      putUpperEnd(fields, "size", whole.size());
      if (!isPath && !entry.has("analyzed") && seen.surelyLacksStatistics()) {
        fields.put("analyzed", false);
      }
    }
    if (!statesRows || earlier.whole().rows() != null) {
      putUpperEnd(fields, "rows", whole.rows());
    }
    Map<String, Object> facts =
        LoggedFields.of(
            new Logged(
                whole,
                logged.broadcast() && fields.has("unknown"),
                statesSize || entry.has("analyzed") ? null : logged.byJoins(),
                false,
                logged.reads()));
    fields.remove("logged");
    if (!facts.isEmpty()) {
      fields.set("logged", JSON.valueToTree(facts));
    }
  }

  /** The whole text, with these settings where the file states no others. */
  public String print(LoggedSettings seen, int mostBytes) {
    ObjectNode settings = objectAt("settings");
    if (root.has("logged")) {
      Map<String, String> earlier =
          root.at("logged").at("settings").settings(PlannerKeys::isSetting);
      earlier.forEach(
          (key, value) -> {
            if (settings.path(key).asText().equals(value)) {
              settings.remove(key);
            }
          });
      seen.addEarlier(earlier, root.at("logged").texts("varying"));
    }
    Map<String, String> added = seen.settled();
    added.keySet().removeIf(settings::has);
    added.forEach(settings::put);
    List<String> varying = seen.varying().stream().filter(key -> !settings.has(key)).toList();
    varying.forEach(
        key ->
            Progress.tell(
                "the runs differ in "
                    + key
                    + ". State its value in the \"settings\" of "
                    + file
                    + ", or in each test."));
    ((ObjectNode) root.object())
        .set(
            "logged", JSON.valueToTree(SnapshotText.fields("settings", added, "varying", varying)));
    Map<String, JsonNode> sorted = new TreeMap<>();
    tables.fieldNames().forEachRemaining(name -> sorted.put(name, tables.get(name)));
    tables.removeAll().setAll(sorted);
    return SnapshotText.checked(SnapshotText.json(root.object()), mostBytes);
  }

  /** The entry's name. A path that is called as a table is, in any database, ends in a slash. */
  private String keyFor(String name, boolean isPath) {
    List<String> keys = root.at("tables").keys();
    if (isPath
        && (tables.has(name + "/")
            || keys.stream()
                .anyMatch(
                    key -> tables.get(key).has("schema") && !isPath(key) && isCalled(key, name)))) {
      return name + "/";
    }
    String found = name;
    for (String key : keys) {
      if (!isPath && isPath(key) && isCalled(name, key)) {
        tables.set(key + "/", tables.remove(key));
      } else if (key.strip().equalsIgnoreCase(name)
          || (!isPath && isQualified(key) && Snapshot.keyOf(key).equalsIgnoreCase(name))) {
        found = key;
      }
    }
    return found;
  }

  private boolean isPath(String key) {
    return tables.path(key).path("path").asBoolean();
  }

  private static boolean isCalled(String table, String ending) {
    return new Table(table, List.of(table), List.of()).hasName(ending, false);
  }

  private static boolean isQualified(String name) {
    return !name.contains("/")
        && (name.contains("`")
            || name.regionMatches(true, 0, "default.", 0, 8)
            || name.regionMatches(true, 0, "spark_catalog.", 0, 14));
  }

  /** The entries, written by hand under another name, that a test would take for the table. */
  private List<String> fitting(Table table, String key) {
    List<String> names = new ArrayList<>();
    tables
        .fieldNames()
        .forEachRemaining(
            name -> {
              if (!name.equals(key)
                  && !tables.get(name).has("schema")
                  && !Table.isPattern(name)
                  && table.isCalled(name.strip(), false)) {
                names.add(name);
              }
            });
    return names;
  }

  private boolean isUnfilled(String name) {
    return isTemplate && tables.has(name) && SizesFile.isUnfilled(root.at("tables").at(name));
  }

  private ObjectNode objectAt(String key) {
    return root.object().path(key) instanceof ObjectNode present
        ? present
        : ((ObjectNode) root.object()).putObject(key);
  }

  private static void putUpperEnd(ObjectNode fields, String key, @Nullable Span span) {
    if (span != null && span.isClosed()) {
      fields.put(key, span.most());
    } else {
      fields.remove(key);
    }
  }
}
