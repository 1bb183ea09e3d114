package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.formats.Catalogs;
import io.github.planassert.internal.spark.formats.Format;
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
 * @param databases those of the session catalog that they are in
 */
public record Snapshot(
    List<DeclaredSize> sizes,
    Map<String, Definition> definitions,
    Map<String, String> settings,
    Set<String> databases,
    boolean hasIceberg) {
  /** The start of the name of a table that stands for a path which a view reads. */
  static final String BY_PATH = "by_path.";

  static Snapshot of(
      List<DeclaredSize> sizes, Collection<Definition> definitions, Map<String, String> settings) {
    Map<String, Definition> byName = new HashMap<>();
    definitions.forEach(definition -> byName.put(keyOf(definition.name()), definition));
    return new Snapshot(
        sizes,
        byName,
        settings,
        byName.keySet().stream()
            .map(SnapshotTables::partsOf)
            .filter(parts -> parts.size() == 2)
            .map(parts -> parts.get(0))
            .collect(toSet()),
        definitions.stream().anyMatch(SnapshotTables::isIcebergs));
  }

  public boolean defines(String name) {
    return definitions.containsKey(keyOf(name));
  }

  public Stream<Definition.StoredTable> storedTables() {
    return definitions.values().stream()
        .filter(Definition.StoredTable.class::isInstance)
        .map(Definition.StoredTable.class::cast);
  }

  public Optional<Definition.StoredTable> table(String name) {
    return definitions.get(keyOf(name)) instanceof Definition.StoredTable table
        ? Optional.of(table)
        : Optional.empty();
  }

  static String keyOf(String name) {
    return Tables.ofNameOrPath(name.replace("`", "").toLowerCase(Locale.ROOT)).name();
  }

  /** The setting that names the class of its catalog. */
  static String catalogOf(Definition definition) {
    List<String> parts = SnapshotTables.partsOf(definition.name());
    return parts.size() > 2 ? Sessions.CATALOGS + parts.get(0) : Catalogs.SESSION;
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
    if (!extensions.isEmpty()) {
      needed.put("spark.sql.extensions", String.join(",", extensions));
    }
    return needed;
  }
}
