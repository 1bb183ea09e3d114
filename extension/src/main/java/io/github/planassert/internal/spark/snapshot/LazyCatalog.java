package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.internal.SharedState;
import org.jspecify.annotations.Nullable;

/**
 * A session catalog in which a snapshot's databases and tables come to exist when they are asked
 * for.
 */
final class LazyCatalog extends ExternalCatalogWithListener implements Scala212Listings {
  private final ExternalCatalogWithListener real;
  private final SnapshotTables tables;
  private final String warehouse;

  /** The state of a session with such a catalog. */
  static final class State extends SharedState {
    private final SnapshotTables tables;
    private @Nullable LazyCatalog catalog;

    @SuppressWarnings("unchecked")
    State(SparkContext context, Map<String, String> options, SnapshotTables tables) {
      super(context, Scala.map(options).as(scala.collection.Map.class));
      this.tables = tables;
    }

    @Override
    public synchronized ExternalCatalogWithListener externalCatalog() {
      if (catalog == null) {
        catalog =
            new LazyCatalog(super.externalCatalog(), tables, conf().get("spark.sql.warehouse.dir"));
      }
      return catalog;
    }
  }

  private LazyCatalog(ExternalCatalogWithListener real, SnapshotTables tables, String warehouse) {
    super(real);
    this.real = real;
    this.tables = tables;
    this.warehouse = warehouse;
  }

  @Override
  public ExternalCatalog unwrapped() {
    return real.unwrapped();
  }

  @Override
  public boolean databaseExists(String database) {
    makeDatabase(database);
    return real.databaseExists(database);
  }

  @Override
  public CatalogDatabase getDatabase(String database) {
    makeDatabase(database);
    return real.getDatabase(database);
  }

  @Override
  public void createDatabase(CatalogDatabase database, boolean ignoreIfExists) {
    makeDatabase(database.name());
    real.createDatabase(database, ignoreIfExists);
  }

  @Override
  public void dropDatabase(String database, boolean ignoreIfNotExists, boolean cascade) {
    makeDatabase(database);
    real.dropDatabase(database, ignoreIfNotExists, cascade);
    tables.dropped(database, "");
  }

  @Override
  public boolean tableExists(String database, String table) {
    make(database, table);
    return real.tableExists(database, table);
  }

  @Override
  public CatalogTable getTable(String database, String table) {
    make(database, table);
    return real.getTable(database, table);
  }

  @Override
  public void dropTable(String database, String table, boolean ignoreIfNotExists, boolean purge) {
    make(database, table);
    real.dropTable(database, table, ignoreIfNotExists, purge);
    tables.dropped(database, table);
  }

  @Override
  public void renameTable(String database, String table, String newName) {
    make(database, table);
    real.renameTable(database, table, newName);
    tables.dropped(database, table);
  }

  @Override
  public scala.collection.immutable.Seq<String> listDatabases() {
    tables.databases().forEach(this::makeDatabase);
    return list("listDatabases");
  }

  @Override
  public scala.collection.immutable.Seq<String> listDatabases(String pattern) {
    tables.databases().forEach(this::makeDatabase);
    return list("listDatabases", pattern);
  }

  @Override
  public scala.collection.immutable.Seq<String> listTables(String database) {
    makeAll(database);
    return list("listTables", database);
  }

  @Override
  public scala.collection.immutable.Seq<String> listTables(String database, String pattern) {
    makeAll(database);
    return list("listTables", database, pattern);
  }

  @Override
  public scala.collection.immutable.Seq<String> listViews(String database, String pattern) {
    makeAll(database);
    return list("listViews", database, pattern);
  }

  private void makeDatabase(String database) {
    if (tables.databases().contains(database) && !real.databaseExists(database)) {
      real.createDatabase(
          SparkObject.create(
                  "catalyst.catalog.CatalogDatabase",
                  database,
                  "",
                  new org.apache.hadoop.fs.Path(warehouse, database + ".db").toUri(),
                  Scala.map(Map.of()))
              .as(CatalogDatabase.class),
          true);
    }
  }

  private void make(String database, String table) {
    makeDatabase(database);
    tables.make(database, table, () -> real.tableExists(database, table));
  }

  private void makeAll(String database) {
    tables.tablesIn(database).forEach(table -> make(database, table));
  }

  @SuppressWarnings("unchecked")
  private scala.collection.immutable.Seq<String> list(String method, Object... arguments) {
    return (scala.collection.immutable.Seq<String>)
        Scala.seq(SparkObject.of(real).list(method, arguments));
  }
}
