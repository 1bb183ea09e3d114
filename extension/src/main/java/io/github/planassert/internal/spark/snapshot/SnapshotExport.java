package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.plan.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/**
 * Takes a snapshot of the tables and views that names and patterns select. It reads metadata only.
 */
public final class SnapshotExport {
  private static final String EXCLUDED = "!";

  private final SparkSession session;
  private final boolean withValues;
  private final Progress progress;
  private final CatalogNames names;
  private final Map<String, DeclaredSize> sizes = new HashMap<>();
  private final Map<String, Definition> definitions = new HashMap<>();
  private final Map<String, String> namesOfPaths = new HashMap<>();
  private final List<String> leftOut = new ArrayList<>();
  private final Deque<String> waiting = new ArrayDeque<>();

  private SnapshotExport(SparkSession session, boolean withValues, Progress progress) {
    this.session = session;
    this.progress = progress;
    names = new CatalogNames(session);
    this.withValues = withValues;
  }

  /**
   * The snapshot.
   *
   * @param tables names and patterns; one that starts with {@code !} leaves out what it fits
   * @param withValues whether it may hold partition values and columns' minima and maxima
   */
  public static Snapshot of(SparkSession session, List<String> tables, boolean withValues) {
    Sessions.requireClassic(session);
    if (tables.stream().allMatch(table -> table.startsWith(EXCLUDED))) {
      throw new IllegalArgumentException("Name the tables whose sizes to export.");
    }
    try (Progress progress = new Progress()) {
      return Sessions.active(
          session, () -> new SnapshotExport(session, withValues, progress).take(tables));
    }
  }

  /**
   * With the Hive metastore, as {@code spark-sql} and {@code pyspark} have it, unless the settings
   * name a catalog.
   */
  public static SparkSession sessionOfCluster() {
    boolean withHive =
        !new SparkConf().contains("spark.sql.catalogImplementation")
            && SparkObject.findClass("org.apache.hadoop.hive.conf.HiveConf").isPresent()
            && SparkObject.findClass("hive.HiveExternalCatalog").isPresent();
    return (withHive ? SparkSession.builder().enableHiveSupport() : SparkSession.builder())
        .getOrCreate();
  }

  private Snapshot take(List<String> tables) {
    List<String> exclusions =
        tables.stream()
            .filter(table -> table.startsWith(EXCLUDED))
            .map(table -> table.substring(1))
            .toList();
    tables.stream()
        .filter(table -> !table.startsWith(EXCLUDED))
        .forEach(table -> waiting.addAll(expand(table)));
    Set<String> done = new HashSet<>();
    Set<String> unused = new LinkedHashSet<>(exclusions);
    while (!waiting.isEmpty()) {
      String table = waiting.remove();
      Table full =
          Tables.named(
              table.contains("/") ? List.of() : names.complete(SnapshotTables.partsOf(table)),
              List.of());
      List<String> excluding =
          exclusions.stream().filter(pattern -> full.isCalled(pattern, false)).toList();
      excluding.forEach(unused::remove);
      if (excluding.isEmpty() && done.add(table)) {
        progress.at(
            "reading "
                + (table.contains("/") ? table : full.name())
                + ", table "
                + done.size()
                + " of "
                + (done.size() + waiting.size()));
        add(table);
      }
    }
    // A misspelt exclusion would let out what was meant to stay.
    if (!unused.isEmpty()) {
      throw new IllegalArgumentException(
          "The exclusion \""
              + EXCLUDED
              + unused.iterator().next()
              + "\" fits none of the tables. Mend it or remove it.");
    }
    if (definitions.isEmpty() && sizes.isEmpty()) {
      throw new IllegalArgumentException(
          ("Nothing is left to export. " + String.join(" ", leftOut)).strip());
    }
    Map<String, String> settings = new HashMap<>(Sessions.settings(session));
    settings.put(PlannerKeys.TIME_ZONE, Sessions.conf(session).sessionLocalTimeZone());
    return Snapshot.of(
        SizesFile.FORMAT,
        List.copyOf(sizes.values()),
        definitions.values(),
        PlannerKeys.changedAmong(settings));
  }

  private List<String> expand(String table) {
    List<String> found =
        Table.isPattern(table) && !table.contains("/") ? names.matching(table) : List.of(table);
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "No table fits \""
              + table
              + "\". A pattern has the form sales.*, sales.dim_* or catalog.sales.*.");
    }
    return found;
  }

  private void add(String given) {
    try {
      List<String> parts = SnapshotTables.partsOf(given);
      SparkObject plan =
          names
              .entryOf(parts)
              .flatMap(TableExport::withoutListing)
              .orElseGet(() -> Sessions.execution(session.table(given)).get("analyzed"));
      Optional<SparkObject> icebergView =
          given.contains("/") ? Optional.empty() : names.icebergView(parts);
      if (icebergView.isPresent()) {
        addView(
            ViewExport.ofIceberg(session, names, names.complete(parts), icebergView.get(), plan));
        return;
      }
      // The projection pads CHAR columns.
      while (plan.isAny("SubqueryAlias", "Project")) {
        plan = plan.get("child");
      }
      if (plan.is("View") && !plan.flag("isTempView")) {
        addView(ViewExport.ofSpark(session, names, plan));
        return;
      }
      Optional<Table> table =
          Tables.of(plan).filter(found -> !found.identifier().isEmpty() && !given.contains("/"));
      // Of a path only the last segment leaves production.
      String name =
          Tables.of(plan)
              .filter(unused -> given.contains("/"))
              .map(found -> Tables.at(found.paths()).name())
              .or(() -> table.map(found -> nameOf(found, parts)))
              .orElse(given);
      if (table.isEmpty() && sizes.containsKey(name)) {
        throw new IllegalArgumentException(
            "another table is called " + name + " too. Export it to a file of its own.");
      }
      addTable(new TableExport(session, plan, name, withValues, progress), name, table.isPresent());
    } catch (Exception e) {
      if (!isView(given)) {
        throw new IllegalArgumentException(
            "Cannot export "
                + given
                + ": "
                + e.getMessage()
                + (given.contains("/")
                    ? ""
                    : "\nTo go on without it, add the exclusion "
                        + EXCLUDED
                        + given.replace("`", "")),
            e);
      }
      // Catalogs collect views whose tables are gone, and nobody can be asked to mend them first.
      String reason = String.valueOf(e.getMessage()).strip().lines().findFirst().orElse("");
      leftOut.add("The view " + given.replace("`", "") + " is left out: " + reason);
      Progress.tell(leftOut.get(leftOut.size() - 1));
    }
  }

  /** Another catalog may hand on a table that calls itself the session catalog's. */
  private String nameOf(Table table, List<String> given) {
    List<String> full = names.complete(given);
    return full.get(0).equals("spark_catalog")
            || full.get(0).equalsIgnoreCase(table.identifier().get(0))
            || full.size() < 3
        ? table.name()
        : String.join(".", full);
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
      addTable(new TableExport(session, relation, name, withValues, progress), name, true);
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
      return names.icebergView(SnapshotTables.partsOf(name)).isPresent()
          || session.catalog().getTable(name).tableType().equals("VIEW");
    } catch (Exception noSuchEntry) {
      return false;
    }
  }
}
