package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Catalogs;
import io.github.planassert.internal.spark.formats.DeltaTables;
import io.github.planassert.internal.spark.formats.IcebergCatalogs;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Makes the tables and views of a snapshot, only in planassert's own folder and without following a
 * location. It has sessions of its own, so that neither the test's current database nor its
 * catalog's lock is involved.
 */
final class TableMaker {
  private final SparkSession owner;
  private @Nullable SparkSession forTables;

  TableMaker(SparkSession owner) {
    this.owner = owner;
  }

  void make(Definition definition) {
    if (definition instanceof Definition.View view) {
      makeView(view);
      return;
    }
    if (forTables == null) {
      forTables = newSession(Catalogs.onlyOurs(Sessions.settings(owner)));
    }
    Definition.StoredTable table = makeable((Definition.StoredTable) definition);
    String catalog = Snapshot.catalogOf(definition);
    if (SnapshotTables.isIcebergs(definition)
        && !IcebergCatalogs.isConfined(catalog, Sessions.settings(forTables))) {
      throw new IllegalArgumentException(
          catalog
              + " is not an Iceberg catalog in planassert's own folder, so nothing was made in it");
    }
    // Spark knows no partitions of a path or of another catalog's files, so a filter on them
    // leaves the size as it is.
    forTables
        .conf()
        .set(
            "spark.sql.hive.manageFilesourcePartitions",
            !table.name().startsWith(Snapshot.BY_PATH)
                && catalog.equals(Catalogs.SESSION)
                && !table.properties().containsKey(PlannerKeys.PARTITION_PROVIDER)
                && Sessions.conf(owner).manageFilesourcePartitions());
    if (!table.generated().isEmpty() && table.format().equals("delta")) {
      List<String> place = SnapshotTables.partsOf(Ddl.nameOf(table));
      DeltaTables.create(
          forTables,
          Identifier.of(new String[] {place.get(1)}, place.get(2)),
          table.columns(),
          table.generated(),
          table.partitionedBy(),
          Ddl.propertiesOf(table));
      return;
    }
    forTables.sql(Ddl.of(table));
    try {
      Ddl.ordering(table).forEach(forTables::sql);
    } catch (Exception noSuchOrder) {
      // The table goes on saying that its layout is not production's.
    }
  }

  /** Nothing else could provide a table of another catalog, so Parquet stands in for its format. */
  private static Definition.StoredTable makeable(Definition.StoredTable table) {
    return Ddl.canMake(table.format()) || Snapshot.catalogOf(table).equals(Catalogs.SESSION)
        ? table
        : new Definition.StoredTable(
            table.name(),
            "parquet",
            table.schema(),
            List.of(),
            null,
            Map.of(),
            Map.of(),
            Set.of(Gap.Kind.FORMAT),
            false);
  }

  private void makeView(Definition.View view) {
    ViewText.requireNoOtherPlace(view.sql());
    SparkSession session = newSession(Sessions.settings(owner));
    session.sql("USE " + SnapshotTables.quoted(SnapshotTables.partsOf(view.namespace())));
    session.sql(
        Ddl.of(
            new Definition.View(
                view.name(), view.namespace(), view.columns(), withOwnColumns(view, session))));
  }

  /** In an older file, {@code *} may stand for more columns than the view has. */
  private static String withOwnColumns(Definition.View view, SparkSession session) {
    List<String> offered = columnsOf(view.sql(), session);
    return offered.size() > view.columns().size()
            && !view.columns().isEmpty()
            && offered.containsAll(view.columns())
        ? ViewText.selecting(
            view.columns().stream().map(offered::indexOf).toList(), offered, view.sql())
        : view.sql();
  }

  private static List<String> columnsOf(String sql, SparkSession session) {
    try {
      SparkObject query = Sessions.state(session).get("sqlParser").get("parseQuery", sql);
      return Sessions.active(
          session,
          () -> Sessions.plan(session, query).get("analyzed").get("schema").strings("fieldNames"));
    } catch (Exception e) {
      if (ViewText.namesALocation(sql)) {
        throw new IllegalArgumentException(
            "it reads a location, which a test never follows. Export the snapshot again, with this version's jar.",
            e);
      }
      throw e;
    }
  }

  private SparkSession newSession(Map<String, String> settings) {
    SparkSession session = owner.newSession();
    SQLConf conf = Sessions.conf(session);
    conf.clear();
    settings.forEach(conf::setConfString);
    // A view keeps this setting, and Delta heeds it too.
    conf.setConfString("spark.sql.runSQLOnFiles", "false");
    return session;
  }
}
