package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.plan.Table;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * Takes a snapshot of the tables and views that names and patterns select. It reads metadata only.
 */
public final class SnapshotExport {
  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(5);

  private final SparkSession session;
  private final boolean withValues;
  private final Map<String, DeclaredSize> sizes = new HashMap<>();
  private final Map<String, Definition> definitions = new HashMap<>();
  private final Map<String, String> namesOfPaths = new HashMap<>();
  private final List<String> leftOut = new ArrayList<>();
  private final Deque<String> waiting = new ArrayDeque<>();

  private SnapshotExport(SparkSession session, boolean withValues) {
    this.session = session;
    this.withValues = withValues;
  }

  /**
   * The snapshot.
   *
   * @param withValues whether it may hold partition values and columns' minima and maxima
   */
  public static Snapshot of(SparkSession session, List<String> tables, boolean withValues) {
    Sessions.requireClassic(session);
    if (tables.isEmpty()) {
      throw new IllegalArgumentException("Name the tables whose sizes to export.");
    }
    return Sessions.active(session, () -> new SnapshotExport(session, withValues).take(tables));
  }

  private Snapshot take(List<String> tables) {
    tables.forEach(
        table ->
            waiting.addAll(
                Table.isPattern(table) && !table.contains("/") ? matching(table) : List.of(table)));
    Set<String> done = new HashSet<>();
    long lastReport = System.nanoTime();
    while (!waiting.isEmpty()) {
      String table = waiting.remove();
      if (done.add(table)) {
        add(table);
      }
      if (System.nanoTime() - lastReport > BETWEEN_REPORTS.toNanos()) {
        System.err.println(
            "planassert: read " + done.size() + " tables, " + waiting.size() + " to go");
        lastReport = System.nanoTime();
      }
    }
    if (definitions.isEmpty() && sizes.isEmpty() && !leftOut.isEmpty()) {
      throw new IllegalArgumentException("Nothing is left to export. " + String.join(" ", leftOut));
    }
    return Snapshot.of(
        List.copyOf(sizes.values()), definitions.values(), PlannerKeys.changedIn(session));
  }

  private List<String> matching(String pattern) {
    List<String> parts = SnapshotTables.partsOf(pattern.replace("**", "*.*"));
    List<String> namespace = parts.subList(0, parts.size() - 1);
    List<List<String>> namespaces =
        namespace.isEmpty() || !Table.isPattern(namespace.get(namespace.size() - 1))
            ? List.of(namespace)
            : children("NAMESPACES", namespace);
    List<String> found =
        namespaces.stream()
            .flatMap(
                home ->
                    children(
                        "TABLES",
                        Stream.concat(home.stream(), Stream.of(parts.get(parts.size() - 1)))
                            .toList())
                        .stream())
            .map(SnapshotTables::quoted)
            .sorted()
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "No table fits \""
              + pattern
              + "\". A pattern has the form sales.*, sales.dim_* or catalog.sales.*.");
    }
    return found;
  }

  /** The namespaces or tables that fit a name whose last part is a pattern. */
  private List<List<String>> children(String kind, List<String> name) {
    List<String> parent = name.subList(0, name.size() - 1);
    boolean tables = kind.equals("TABLES");
    return session
        .sql("SHOW " + kind + (parent.isEmpty() ? "" : " IN " + SnapshotTables.quoted(parent)))
        .collectAsList()
        .stream()
        .filter(row -> !tables || !row.getBoolean(2))
        .map(row -> tables ? row.getString(1) : row.getString(0).replace("`", ""))
        .filter(
            child ->
                Tables.named(List.of(child), List.of()).isCalled(name.get(name.size() - 1), false))
        .map(child -> Stream.concat(parent.stream(), Stream.of(child)).toList())
        .toList();
  }

  private void add(String given) {
    try {
      SparkObject plan = Sessions.execution(session.table(given)).get("analyzed");
      // The projection pads CHAR columns.
      while (plan.isAny("SubqueryAlias", "Project")) {
        plan = plan.get("child");
      }
      if (plan.is("View") && !plan.flag("isTempView")) {
        addView(new ViewExport(session, plan));
        return;
      }
      Optional<Table> table =
          Tables.of(plan).filter(found -> !found.identifier().isEmpty() && !given.contains("/"));
      // Of a path only the last segment leaves production.
      String name =
          Tables.of(plan)
              .filter(unused -> given.contains("/"))
              .map(found -> Tables.at(found.paths()).name())
              .or(() -> table.map(Table::name))
              .orElse(given);
      if (table.isEmpty() && sizes.containsKey(name)) {
        throw new IllegalArgumentException(
            "another table is called " + name + " too. Export it to a file of its own.");
      }
      addTable(new TableExport(session, plan, name, withValues), name, table.isPresent());
    } catch (Exception e) {
      if (!isView(given)) {
        throw new IllegalArgumentException("Cannot export " + given + ": " + e.getMessage(), e);
      }
      // Catalogs collect views whose tables are gone, and nobody can be asked to mend them first.
      String reason = String.valueOf(e.getMessage()).strip().lines().findFirst().orElse("");
      leftOut.add("The view " + given.replace("`", "") + " is left out: " + reason);
      System.err.println("planassert: " + leftOut.get(leftOut.size() - 1));
    }
  }

  private void addView(ViewExport view) {
    Definition definition = view.definition(this::addPath);
    definitions.put(definition.name(), definition);
    view.tables().forEach(table -> waiting.add(SnapshotTables.quoted(table.identifier())));
  }

  /** A view's test cannot supply the path, so it gets a table under the path's last segment. */
  private String addPath(Table table, SparkObject relation) {
    String key = table.paths() + " " + relation.get("schema");
    if (!namesOfPaths.containsKey(key)) {
      String stem = Snapshot.BY_PATH + table.name().toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
      String name = stem;
      for (int number = 2; definitions.containsKey(name); number++) {
        name = stem + "_" + number;
      }
      addTable(new TableExport(session, relation, name, withValues), name, true);
      namesOfPaths.put(key, SnapshotTables.quoted(SnapshotTables.partsOf(name)));
    }
    return namesOfPaths.getOrDefault(key, "");
  }

  private void addTable(TableExport export, String name, boolean withColumns) {
    export.size().ifPresent(size -> sizes.put(name, size));
    if (withColumns) {
      definitions.put(name, export.definition());
    }
  }

  private boolean isView(String name) {
    try {
      return session.catalog().getTable(name).tableType().equals("VIEW");
    } catch (Exception noSuchEntry) {
      return false;
    }
  }
}
