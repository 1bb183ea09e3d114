package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;

/** Looks names and patterns up in a real session's catalogs. */
final class CatalogNames {
  private final SparkSession session;
  private final SparkObject catalogs;

  CatalogNames(SparkSession session) {
    this.session = session;
    catalogs = Sessions.state(session).get("catalogManager");
  }

  /** A name with its catalog and namespace. */
  List<String> complete(List<String> parts) {
    if (parts.size() > 1 && catalogs.get("isCatalogRegistered", parts.get(0)).as(Boolean.class)) {
      return parts;
    }
    return Stream.of(
            List.of(catalogs.get("currentCatalog").string("name")),
            parts.size() == 1 ? catalogs.strings("currentNamespace") : List.<String>of(),
            parts)
        .flatMap(List::stream)
        .toList();
  }

  /** The session catalog's entry for a table, unless a temporary view hides it. */
  Optional<SparkObject> entryOf(List<String> parts) {
    List<String> name = complete(parts);
    SparkObject catalog = Sessions.state(session).get("catalog");
    if (name.size() != 3
        || !name.get(0).equals("spark_catalog")
        || !(name.get(1) + name.get(2)).matches("\\w+")
        || catalog.get("isTempView", parts).as(Boolean.class)) {
      return Optional.empty();
    }
    SparkObject table =
        SparkObject.create("catalyst.TableIdentifier", name.get(2), Scala.option(name.get(1)));
    return catalog.get("tableExists", table).as(Boolean.class)
        ? Optional.of(catalog.get("getTableMetadata", table))
        : Optional.empty();
  }

  /** Iceberg's own view, which Spark resolves to its query and so does not show as one. */
  Optional<SparkObject> icebergView(List<String> parts) {
    List<String> name = complete(parts);
    Identifier view =
        Identifier.of(
            name.subList(1, name.size() - 1).toArray(String[]::new), name.get(name.size() - 1));
    return icebergCatalog(name.get(0))
        .filter(catalog -> catalog.get("viewExists", view).as(Boolean.class))
        .map(catalog -> catalog.get("loadView", view));
  }

  private Optional<SparkObject> icebergCatalog(String name) {
    return Optional.of(catalogs.get("catalog", name))
        .filter(catalog -> IcebergScans.isIcebergs(catalog) && catalog.has("viewExists"));
  }

  /** The tables and views that a pattern fits, quoted. */
  List<String> matching(String pattern) {
    List<String> parts = SnapshotTables.partsOf(pattern.replace("**", "*.*"));
    List<String> namespace = parts.subList(0, parts.size() - 1);
    List<List<String>> namespaces =
        namespace.isEmpty() || !Table.isPattern(namespace.get(namespace.size() - 1))
            ? List.of(namespace)
            : children(
                namespace,
                parent ->
                    show("NAMESPACES", parent)
                        .map(row -> SnapshotTables.partsOf(row.getString(0)))
                        .map(name -> name.get(name.size() - 1)));
    return namespaces.stream()
        .flatMap(
            home -> children(within(home, parts.get(parts.size() - 1)), this::tablesIn).stream())
        .map(SnapshotTables::quoted)
        .sorted()
        .toList();
  }

  private Stream<String> tablesIn(List<String> namespace) {
    List<String> name = complete(within(namespace, "*"));
    // Iceberg has no table outside a namespace, and fails when it is asked for one.
    if (name.size() < 3 && icebergCatalog(name.get(0)).isPresent()) {
      return Stream.empty();
    }
    return Stream.concat(
        show("TABLES", namespace).filter(row -> !row.getBoolean(2)).map(row -> row.getString(1)),
        icebergCatalog(name.get(0)).stream()
            .flatMap(
                catalog ->
                    catalog
                        .list(
                            "listViews",
                            (Object) name.subList(1, name.size() - 1).toArray(String[]::new))
                        .stream())
            .map(view -> view.string("name")));
  }

  private Stream<Row> show(String kind, List<String> parent) {
    return session
        .sql("SHOW " + kind + (parent.isEmpty() ? "" : " IN " + SnapshotTables.quoted(parent)))
        .collectAsList()
        .stream();
  }

  /** The names that fit one whose last part is a pattern. */
  private static List<List<String>> children(
      List<String> name, Function<List<String>, Stream<String>> list) {
    List<String> parent = name.subList(0, name.size() - 1);
    return list.apply(parent)
        .filter(
            child ->
                Tables.named(List.of(child), List.of()).isCalled(name.get(name.size() - 1), false))
        .map(child -> within(parent, child))
        .toList();
  }

  private static List<String> within(List<String> parent, String child) {
    return Stream.concat(parent.stream(), Stream.of(child)).toList();
  }
}
