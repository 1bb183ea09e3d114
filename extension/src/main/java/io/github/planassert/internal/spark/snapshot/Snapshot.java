package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.formats.Catalogs;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.SnapshotCatalog;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The content of a sizes file. In format 1, and in most that are written by hand, there are only
 * sizes.
 *
 * @param definitions by their names in lower case
 * @param paths the columns of files that are read by path, by their names in lower case
 * @param settings with {@link PlannerKeys#VARYING}, if event logs differ in any
 * @param databases those of the session catalog that the definitions are in
 */
public record Snapshot(
    long format,
    List<DeclaredSize> sizes,
    Map<String, Definition> definitions,
    Map<String, Definition.StoredTable> paths,
    Map<String, String> settings,
    Set<String> databases,
    boolean hasIceberg) {

  /** The start of the name of a table that stands for a path which a view reads. */
  static final String BY_PATH = "by_path.";

  static Snapshot of(
      long format,
      List<DeclaredSize> sizes,
      Collection<Definition> definitions,
      Map<String, String> settings) {
    Map<String, Definition> byName = new HashMap<>();
    Map<String, Definition.StoredTable> paths = new HashMap<>();
    for (Definition definition : definitions) {
      if (definition instanceof Definition.StoredTable table && table.isPath()) {
        paths.put(table.name().toLowerCase(Locale.ROOT), table);
      } else {
        byName.put(keyOf(definition.name()), definition);
      }
    }
    return new Snapshot(
        format,
        sizes,
        byName,
        paths,
        settings,
        byName.values().stream()
            .map(Snapshot::placeOf)
            .filter(
                parts ->
                    parts.get(0).equals("spark_catalog")
                        && !parts.get(1).equalsIgnoreCase("default"))
            .map(parts -> parts.get(1).toLowerCase(Locale.ROOT))
            .collect(toSet()),
        definitions.stream().anyMatch(SnapshotTables::isIcebergs));
  }

  /**
   * The full name under which a test has it. Only Iceberg's tables are made in a catalog of their
   * own.
   */
  static List<String> placeOf(Definition definition) {
    List<String> parts = SnapshotTables.partsOf(definition.name());
    List<String> namespace = parts.subList(0, Math.max(0, parts.size() - 1));
    if (parts.size() > 2
        && (SnapshotTables.isIcebergs(definition)
            || parts.get(0).equalsIgnoreCase("spark_catalog"))) {
      return parts;
    }
    return List.of(
        "spark_catalog",
        namespace.isEmpty()
            ? "default"
            : namespace.size() == 1 ? namespace.get(0) : SnapshotCatalog.databaseFor(namespace),
        parts.isEmpty() ? "" : parts.get(parts.size() - 1));
  }

  /** Those that apply where the test makes its own tables. Older formats gave such a test none. */
  public Map<String, String> settingsBesideSizes() {
    Map<String, String> steering = new HashMap<>(format < 3 ? Map.of() : settings);
    steering
        .keySet()
        .removeIf(key -> !PlannerKeys.onlySteersPlanner(key) && !key.equals(PlannerKeys.VARYING));
    return steering;
  }

  /** Those of a session that has its tables. A default catalog in which it has none is left out. */
  public Map<String, String> settingsBesideTables() {
    Map<String, String> all = new HashMap<>(settings);
    all.computeIfPresent(
        PlannerKeys.DEFAULT_CATALOG,
        (key, catalog) ->
            connectorSettings().containsKey(Sessions.CATALOGS + catalog) ? catalog : null);
    return all;
  }

  public boolean defines(String name) {
    return !paths.containsKey(name.toLowerCase(Locale.ROOT))
        && definitions.containsKey(keyOf(name));
  }

  public Stream<Definition.StoredTable> storedTables() {
    return Stream.concat(definitions.values().stream(), paths.values().stream())
        .filter(Definition.StoredTable.class::isInstance)
        .map(Definition.StoredTable.class::cast);
  }

  public Optional<Definition.StoredTable> table(String name) {
    return Optional.ofNullable(paths.get(name.toLowerCase(Locale.ROOT)))
        .or(
            () ->
                definitions.get(keyOf(name)) instanceof Definition.StoredTable table
                    ? Optional.of(table)
                    : Optional.empty());
  }

  static String keyOf(String name) {
    return Tables.ofNameOrPath(name.replace("`", "").toLowerCase(Locale.ROOT)).name();
  }

  /** The setting that names the class of its catalog. */
  static String catalogOf(Definition definition) {
    List<String> parts = SnapshotTables.partsOf(definition.name());
    return parts.size() > 2 && !definition.name().contains("/")
        ? Sessions.CATALOGS + parts.get(0)
        : Catalogs.SESSION;
  }

  /** The settings that turn on the formats of its tables, as far as they are on the class path. */
  public Map<String, String> connectorSettings() {
    Map<String, String> needed = new HashMap<>();
    Set<String> extensions = new TreeSet<>();
    // Of two formats that want one catalog, the first gets it.
    for (Format format : Format.all()) {
      List<String> catalogs =
          storedTables()
              .filter(table -> table.format().equals(format.name()))
              .map(Snapshot::catalogOf)
              .distinct()
              .toList();
      catalogs.forEach(catalog -> format.settingsFor(catalog).forEach(needed::putIfAbsent));
      Optional.ofNullable(needed.remove("spark.sql.extensions")).ifPresent(extensions::add);
    }
    definitions.values().stream()
        .filter(definition -> !SnapshotTables.isIcebergs(definition))
        .map(Snapshot::catalogOf)
        .filter(catalog -> !catalog.equals(Catalogs.SESSION))
        .forEach(catalog -> needed.putIfAbsent(catalog, SnapshotCatalog.class.getName()));
    if (!extensions.isEmpty()) {
      needed.put("spark.sql.extensions", String.join(",", extensions));
    }
    return needed;
  }
}
