package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Sessions;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Stands for a catalog that cannot be kept local. It lists nothing and has nothing to drop, and it
 * refuses any other use with the fix.
 */
public final class EmptyCatalog implements TableCatalog, SupportsNamespaces {
  private String name = "";

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public boolean tableExists(Identifier table) {
    return false;
  }

  @Override
  public boolean dropTable(Identifier table) {
    return false;
  }

  @Override
  public String[][] listNamespaces() {
    return new String[0][];
  }

  @Override
  public String[][] listNamespaces(String[] parent) {
    return listNamespaces();
  }

  @Override
  public boolean namespaceExists(String[] namespace) {
    return false;
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade) {
    return false;
  }

  @Override
  public Table loadTable(Identifier table) {
    throw refusal();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark's newer forms end in this one.
  public Table createTable(
      Identifier table, StructType schema, Transform[] partitions, Map<String, String> properties) {
    throw refusal();
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) {
    throw refusal();
  }

  @Override
  public void renameTable(Identifier table, Identifier newName) {
    throw refusal();
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace) {
    throw refusal();
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata) {
    throw refusal();
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw refusal();
  }

  private IllegalStateException refusal() {
    return new IllegalStateException(
        "The catalog "
            + name
            + " from configuredBy may be production's, so nothing was connected to. Give the test one of its own: state "
            + Sessions.CATALOGS
            + name
            + "=<its class> and all its options in the conf of @SparkLocal, or as system properties.");
  }
}
