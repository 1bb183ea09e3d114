package io.github.planassert.internal.spark.snapshot;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Parsers;
import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Catalogs;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/** Makes the tables of snapshots in one session's catalog, each when it is first asked for. */
public final class SnapshotTables {
  private static final Pattern PART = Pattern.compile("`((?:[^`]|``)*+)`|[^.`]++");
  private static final Pattern DOTTED_NAME =
      Pattern.compile("(?:\\w++|`[^`]*+`)(?:\\.(?:\\w++|`[^`]*+`))*+");

  private final List<Snapshot> snapshots;

  /** The tables that are being made, and the tables and databases that the test has dropped. */
  private final Set<String> settled = new HashSet<>();

  private final Map<String, Exception> failures = new ConcurrentHashMap<>();
  private @Nullable TableMaker maker;

  /** Takes the snapshots nearest first, and the tables of the session that this one copies. */
  public SnapshotTables(List<Snapshot> snapshots, @Nullable SnapshotTables parent) {
    this.snapshots = snapshots;
    if (parent != null) {
      settled.addAll(parent.settled);
    }
  }

  static List<String> partsOf(String name) {
    return PART.matcher(name)
        .results()
        .map(part -> part.group(1) == null ? part.group() : part.group(1).replace("``", "`"))
        .toList();
  }

  static String quoted(List<String> parts) {
    return parts.stream().map(part -> "`" + part.replace("`", "``") + "`").collect(joining("."));
  }

  static String quotedIfNeeded(String column) {
    return column.matches("[A-Za-z_]\\w*") ? column : quoted(List.of(column));
  }

  /** The state for a session, whose catalog asks for these tables. Empty if there are none. */
  public Optional<Object> sharedState(SparkContext context, Map<String, String> options) {
    return snapshots.isEmpty()
        ? Optional.empty()
        : Optional.of(new LazyCatalog.State(context, options, this));
  }

  /** Must follow all other extensions, so that it sees the statements that they parse. */
  public void injectInto(SparkSessionExtensions extensions) {
    if (!snapshots.isEmpty()) {
      extensions.injectResolutionRule(session -> new Unresolved());
      extensions.injectParser((session, parser) -> watching(session, parser));
    }
  }

  /** Tables are made from now on. */
  public synchronized void serve(SparkSession session) {
    maker = new TableMaker(session);
  }

  /** Makes a table of the session catalog, unless it is there. */
  synchronized void make(String database, String table, BooleanSupplier exists) {
    find(database + "." + table)
        .filter(definition -> !isIcebergs(definition) && !exists.getAsBoolean())
        .ifPresent(this::make);
  }

  /** The databases of the session catalog that the snapshots have tables in. */
  synchronized Set<String> databases() {
    return snapshots.stream()
        .flatMap(snapshot -> snapshot.databases().stream())
        .filter(database -> maker != null && !settled.contains(database + "."))
        .collect(toSet());
  }

  List<String> tablesIn(String database) {
    return snapshots.stream()
        .flatMap(snapshot -> snapshot.definitions().values().stream())
        .map(Snapshot::placeOf)
        .filter(
            parts ->
                parts.get(0).equals("spark_catalog") && parts.get(1).equalsIgnoreCase(database))
        .map(parts -> parts.get(2).toLowerCase(Locale.ROOT))
        .toList();
  }

  synchronized void dropped(String database, String table) {
    settled.add(table.isEmpty() ? database + "." : Snapshot.keyOf(database + "." + table));
  }

  private Optional<Definition> find(String name) {
    String key = Snapshot.keyOf(name);
    return maker == null
            || settled.contains(key)
            || settled.contains(key.substring(0, key.indexOf('.') + 1))
            || failures.containsKey(key)
        ? Optional.empty()
        : snapshots.stream()
            .map(snapshot -> snapshot.definitions().get(key))
            .filter(Objects::nonNull)
            .findFirst();
  }

  private void make(Definition definition) {
    String key = Snapshot.keyOf(definition.name());
    settled.add(key);
    try {
      requireNonNull(maker).make(definition);
    } catch (Exception | LinkageError e) {
      failures.put(key, new IllegalArgumentException(explain(definition, e), e));
    } finally {
      // Under Hive a table can vanish with a test, so the session catalog is asked each time.
      if (!isIcebergs(definition) || failures.containsKey(key)) {
        settled.remove(key);
      }
    }
  }

  private static String explain(Definition definition, Throwable failure) {
    String reason = String.valueOf(failure.getMessage()).strip();
    String subject =
        (definition instanceof Definition.View ? "The view " : "The table ")
            + definition.name()
            + " of the snapshot cannot be made";
    // Our own reasons are of this class, and so is the failure of a table that a view reads.
    if (failure.getClass() == IllegalArgumentException.class) {
      return subject
          + ": "
          + (reason.endsWith(".") ? reason : reason + ". Create it in a setup script.");
    }
    if (reason.startsWith("[TABLE_OR_VIEW_NOT_FOUND]")) {
      return subject + ": " + reason + "\nExport that table too, or create it in a setup script.";
    }
    return subject
        + " on Spark "
        + SparkVersion.text()
        + ": "
        + reason
        + "\nAdd its connector to the test class path or use production's Spark version, or else create it in a setup script.";
  }

  private ParserInterface watching(SparkSession session, ParserInterface parser) {
    return snapshots.stream().anyMatch(Snapshot::hasIceberg)
        ? Parsers.watched(parser, text -> makeNamedIn(text, session))
        : parser;
  }

  private synchronized void makeNamedIn(String text, SparkSession session) {
    boolean lists = text.stripLeading().regionMatches(true, 0, "SHOW", 0, "SHOW".length());
    if (lists || text.stripLeading().regionMatches(true, 0, "USE", 0, "USE".length())) {
      // A namespace exists once it has a table.
      Set<String> namespaces = new HashSet<>();
      snapshots.stream()
          .flatMap(snapshot -> snapshot.definitions().values().stream())
          .filter(SnapshotTables::isIcebergs)
          .map(Definition::name)
          .filter(name -> lists || namespaces.add(name.substring(0, name.lastIndexOf('.') + 1)))
          .forEach(this::makeIfIcebergs);
    }
    DOTTED_NAME
        .matcher(text)
        .results()
        .map(name -> partsOf(name.group()))
        .distinct()
        .forEach(
            parts -> {
              // The last part can be a column, a branch or a metadata table.
              for (int length = Math.max(1, parts.size() - 1); length <= parts.size(); length++) {
                meanings(parts.subList(0, length), session).forEach(this::makeIfIcebergs);
              }
            });
  }

  private void makeIfIcebergs(String name) {
    find(name).filter(SnapshotTables::isIcebergs).ifPresent(this::make);
  }

  private static List<String> meanings(List<String> parts, SparkSession session) {
    SparkObject catalogs = Sessions.state(session).get("catalogManager");
    String name = String.join(".", parts);
    // Within a view, names are looked up where the view was made.
    List<String> ofView =
        SparkObject.module("catalyst.analysis.AnalysisContext")
            .get("get")
            .strings("catalogAndNamespace");
    String catalog =
        ofView.isEmpty() ? catalogs.get("currentCatalog").string("name") : ofView.get(0);
    List<String> namespace =
        ofView.isEmpty() ? catalogs.strings("currentNamespace") : ofView.subList(1, ofView.size());
    return List.of(
        name, catalog + "." + name, catalog + "." + String.join(".", namespace) + "." + name);
  }

  /**
   * An Iceberg catalog in a folder holds only its own tables, so its views are in the session
   * catalog.
   */
  private synchronized SparkObject redirect(SparkObject node) {
    if (!node.is("UnresolvedRelation")) {
      return node;
    }
    List<String> parts = node.strings("multipartIdentifier");
    return meanings(parts, SparkSession.active()).stream()
        .flatMap(name -> find(name).stream())
        .filter(
            definition ->
                !isIcebergs(definition) && !Snapshot.catalogOf(definition).equals(Catalogs.SESSION))
        .findFirst()
        .map(Snapshot::placeOf)
        .filter(place -> !place.equals(parts))
        .map(place -> node.copy(Map.of("multipartIdentifier", Scala.seq(place))))
        .orElse(node);
  }

  static boolean isIcebergs(Definition definition) {
    return definition instanceof Definition.StoredTable table && table.format().equals("iceberg");
  }

  /** Finds a view that Spark has not found, or says why a table is missing. */
  private final class Unresolved extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      if (!failures.isEmpty()) {
        Trees.flatten(SparkObject.of(plan)).stream()
            .map(node -> node.is("InsertIntoStatement") ? node.get("table") : node)
            .filter(node -> node.is("UnresolvedRelation"))
            .flatMap(
                node ->
                    meanings(node.strings("multipartIdentifier"), SparkSession.active()).stream())
            .map(name -> failures.get(Snapshot.keyOf(name)))
            .filter(Objects::nonNull)
            .findFirst()
            .ifPresent(
                failure -> {
                  throw new IllegalArgumentException(failure.getMessage(), failure.getCause());
                });
      }
      return snapshots.stream().anyMatch(Snapshot::hasIceberg)
          ? SparkObject.of(plan)
              .get("resolveOperatorsUp", Scala.rewrite(SnapshotTables.this::redirect))
              .as(LogicalPlan.class)
          : plan;
    }
  }
}
