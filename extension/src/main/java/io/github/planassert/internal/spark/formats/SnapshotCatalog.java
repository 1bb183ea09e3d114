package io.github.planassert.internal.spark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Column;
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
 * Stands for a catalog of production's that is not Iceberg's. Each of its namespaces is a database
 * of the session catalog, under a name that holds its own.
 */
public final class SnapshotCatalog implements TableCatalog, SupportsNamespaces {
  private static final String PREFIX = "planassert_";
  private static final Pattern DATABASE = Pattern.compile(PREFIX + "((?:[0-9a-f]{2})++)");

  private String name = "";

  /** The database for a catalog and a namespace. A database's name takes few kinds of letters. */
  public static String databaseFor(List<String> catalogAndNamespace) {
    return PREFIX
        + HexFormat.of()
            .formatHex(
                String.join(".", catalogAndNamespace).toLowerCase(Locale.ROOT).getBytes(UTF_8));
  }

  /** A table's name as production has it. */
  static List<String> restore(List<String> identifier) {
    String database = identifier.size() < 2 ? "" : identifier.get(identifier.size() - 2);
    Matcher ours = database.startsWith(PREFIX) ? DATABASE.matcher(database) : null;
    return ours == null || !ours.matches()
        ? identifier
        : Stream.concat(
                Stream.of(
                    new String(HexFormat.of().parseHex(ours.group(1)), UTF_8).split("\\.", -1)),
                Stream.of(identifier.get(identifier.size() - 1)))
            .toList();
  }

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return Arrays.stream(tables().listTables(local(namespace)))
        .map(table -> Identifier.of(namespace, table.name()))
        .toArray(Identifier[]::new);
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    if (!namespaceExists(table.namespace())) {
      throw new NoSuchTableException(table);
    }
    return tables().loadTable(local(table));
  }

  @Override
  @SuppressWarnings("deprecation") // Spark's newer form ends in this one.
  public Table createTable(
      Identifier table, Column[] columns, Transform[] partitions, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    SparkSession.active()
        .sql("CREATE DATABASE IF NOT EXISTS spark_catalog." + local(table.namespace())[0]);
    return tables().createTable(local(table), columns, partitions, properties);
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 has no default for it.
  public Table createTable(
      Identifier table, StructType schema, Transform[] partitions, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return createTable(
        table,
        SparkObject.module("connector.catalog.CatalogV2Util")
            .get("structTypeToV2Columns", schema)
            .as(Column[].class),
        partitions,
        properties);
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
    return tables().alterTable(local(table), changes);
  }

  @Override
  public boolean dropTable(Identifier table) {
    return namespaceExists(table.namespace()) && tables().dropTable(local(table));
  }

  @Override
  public void renameTable(Identifier table, Identifier newName)
      throws NoSuchTableException, TableAlreadyExistsException {
    tables().renameTable(local(table), local(newName));
  }

  @Override
  public String[][] listNamespaces() throws NoSuchNamespaceException {
    return Arrays.stream(databases().listNamespaces())
        .map(database -> restore(List.of(database[0], "")))
        .filter(parts -> parts.size() > 2 && parts.get(0).equalsIgnoreCase(name))
        .map(parts -> parts.subList(1, parts.size() - 1).toArray(String[]::new))
        .toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    return parent.length == 0 ? listNamespaces() : new String[0][];
  }

  @Override
  public boolean namespaceExists(String[] namespace) {
    return databases().namespaceExists(local(namespace));
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return databases().loadNamespaceMetadata(local(namespace));
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata)
      throws NamespaceAlreadyExistsException {
    databases().createNamespace(local(namespace), Map.of());
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    databases().alterNamespace(local(namespace), changes);
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    return databases().dropNamespace(local(namespace), cascade);
  }

  private String[] local(String[] namespace) {
    return new String[] {
      databaseFor(Stream.concat(Stream.of(name), Stream.of(namespace)).toList())
    };
  }

  private Identifier local(Identifier table) {
    return Identifier.of(local(table.namespace()), table.name());
  }

  private static TableCatalog tables() {
    return ofSession().as(TableCatalog.class);
  }

  private static SupportsNamespaces databases() {
    return ofSession().as(SupportsNamespaces.class);
  }

  private static SparkObject ofSession() {
    return Sessions.state(SparkSession.active()).get("catalogManager").get("v2SessionCatalog");
  }
}
