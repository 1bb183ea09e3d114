package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Reads one view of a real catalog: its SQL with no location or comment, and what it reads. */
final class ViewExport {
  private final SparkSession session;
  private final Definition.View written;
  private final UnaryOperator<String> withOwnColumns;
  private final List<Table> read;

  private ViewExport(
      SparkSession session,
      Definition.View written,
      UnaryOperator<String> withOwnColumns,
      List<Table> read) {
    this.session = session;
    this.written = written;
    this.withOwnColumns = withOwnColumns;
    this.read = read;
  }

  static ViewExport ofSpark(SparkSession session, CatalogNames names, SparkObject view) {
    SparkObject entry = view.get("desc");
    List<String> namespace = entry.strings("viewCatalogAndNamespace");
    return new ViewExport(
        session,
        new Definition.View(
            Tables.ofCatalog(entry).name(),
            namespace.isEmpty() ? "default" : String.join(".", namespace),
            List.of(view.get("schema").as(StructType.class).fieldNames()),
            entry.string("viewText")),
        sql -> withOwnColumns(view, sql),
        readBy(view.get("child"), names).toList());
  }

  /** Takes the view as its catalog has it, and as Spark has resolved it. */
  static ViewExport ofIceberg(
      SparkSession session,
      CatalogNames names,
      List<String> name,
      SparkObject view,
      SparkObject plan) {
    List<String> namespace = new ArrayList<>(view.strings("currentNamespace"));
    namespace.add(0, view.find("currentCatalog").map(SparkObject::toString).orElse(name.get(0)));
    SparkObject query = plan;
    while (query.isAny("SubqueryAlias", "View")) {
      query = query.get("child");
    }
    return new ViewExport(
        session,
        new Definition.View(
            Tables.named(name, List.of()).name(),
            String.join(".", namespace),
            List.of(plan.get("schema").as(StructType.class).fieldNames()),
            view.string("query")),
        UnaryOperator.identity(),
        readBy(query, names).toList());
  }

  /** The catalog's tables and views that its own SQL names. */
  List<Table> tables() {
    return read.stream().filter(table -> !table.identifier().isEmpty()).toList();
  }

  /**
   * The view, on tables of the snapshot only.
   *
   * @param exportPath takes a path's table and relation, and gives the name that stands for it
   */
  Definition.View definition(BiFunction<Table, SparkObject, String> exportPath) {
    ViewText.requireNoOtherPlace(written.sql());
    Set<Table> paths = new HashSet<>(read);
    paths.removeIf(table -> !isByPath(table));
    Map<List<String>, String> tables = new LinkedHashMap<>();
    for (List<String> name : ViewText.names(written.sql())) {
      relationAtPath(name)
          .ifPresent(
              relation -> {
                Table table = Tables.of(relation).orElseThrow();
                paths.remove(table);
                tables.put(name, exportPath.apply(table, relation));
              });
    }
    String sql = ViewText.rewrite(written.sql(), name -> renamed(name, tables));
    if (!paths.isEmpty() || ViewText.namesALocation(sql)) {
      throw new IllegalArgumentException(
          "it has a location other than a table that it reads as format.`path`");
    }
    return new Definition.View(
        written.name(), written.namespace(), written.columns(), withOwnColumns.apply(sql));
  }

  /** A hint or a column may name such a table by its path alone. */
  private static List<String> renamed(List<String> name, Map<List<String>, String> tables) {
    if (tables.containsKey(name)) {
      return List.of("spark_catalog", tables.get(name));
    }
    for (Map.Entry<List<String>, String> table : tables.entrySet()) {
      int path = name.indexOf(table.getKey().get(table.getKey().size() - 1));
      if (path >= 0) {
        return Stream.concat(Stream.of(table.getValue()), name.stream().skip(path + 1L)).toList();
      }
    }
    return name;
  }

  /** A view keeps the columns that {@code *} meant when it was made. Spark picks them by name. */
  private static String withOwnColumns(SparkObject view, String sql) {
    SparkObject picking = view.get("child");
    if (view.get("desc").list("viewQueryColumnNames").isEmpty() || !picking.is("Project")) {
      return sql;
    }
    List<SparkObject> offered = picking.get("child").list("output");
    List<Long> ids = offered.stream().map(Trees::id).toList();
    List<Long> picked =
        picking.list("projectList").stream()
            .map(column -> Trees.id(column.list("references").get(0)))
            .toList();
    if (picked.equals(ids)) {
      return sql;
    }
    List<String> names = offered.stream().map(column -> column.string("name")).toList();
    return ViewText.selecting(picked.stream().map(ids::indexOf).toList(), distinct(names), sql);
  }

  private static List<String> distinct(List<String> names) {
    Set<String> used = new HashSet<>();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      distinct.add(
          IntStream.iterate(1, number -> number + 1)
              .mapToObj(number -> number == 1 ? name : name + "_" + number)
              .filter(candidate -> used.add(candidate.toLowerCase(Locale.ROOT)))
              .findFirst()
              .orElseThrow());
    }
    return distinct;
  }

  /** Empty for the name of a column or of a catalog's table. */
  private Optional<SparkObject> relationAtPath(List<String> name) {
    if (name.size() < 2
        || !name.get(name.size() - 1).startsWith("`")
        || read.stream().noneMatch(ViewExport::isByPath)) {
      return Optional.empty();
    }
    try {
      return Trees.leaves(Sessions.execution(session.table(String.join(".", name))).get("analyzed"))
          .stream()
          .filter(leaf -> Tables.of(leaf).filter(ViewExport::isByPath).isPresent())
          .findFirst();
    } catch (Exception noTable) {
      return Optional.empty();
    }
  }

  private static boolean isByPath(Table table) {
    return table.identifier().isEmpty();
  }

  /** A view that it reads is exported by itself, with what that reads. */
  private static Stream<Table> readBy(SparkObject plan, CatalogNames names) {
    if (plan.is("SubqueryAlias")
        && Trees.aliasParts(plan).size() > 2
        && names.icebergView(Trees.aliasParts(plan)).isPresent()) {
      return Stream.of(Tables.named(Trees.aliasParts(plan), List.of()));
    }
    if (plan.is("View")) {
      return Stream.of(Tables.ofCatalog(plan.get("desc")));
    }
    return Stream.concat(
        Tables.of(plan).stream(),
        Stream.concat(Trees.children(plan).stream(), plan.list("subqueries").stream())
            .flatMap(child -> readBy(child, names)));
  }
}
