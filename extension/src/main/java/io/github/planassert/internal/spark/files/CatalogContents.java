package io.github.planassert.internal.spark.files;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The databases, tables, partitions and functions that a catalog held at one moment. */
public record CatalogContents(List<Database> databases) {
  record Database(SparkObject entry, List<StoredTable> tables, List<SparkObject> functions) {}

  record StoredTable(SparkObject entry, List<SparkObject> partitions) {}

  public static CatalogContents of(SparkObject catalog) {
    List<Database> databases = new ArrayList<>();
    for (SparkObject name : catalog.list("listDatabases")) {
      List<StoredTable> tables = new ArrayList<>();
      for (SparkObject table :
          catalog.list("getTablesByName", name, catalog.list("listTables", name))) {
        tables.add(
            new StoredTable(
                table,
                table.list("partitionColumnNames").isEmpty()
                    ? List.of()
                    : catalog.list(
                        "listPartitions",
                        name,
                        table.get("identifier").get("table"),
                        Scala.none())));
      }
      databases.add(
          new Database(
              catalog.get("getDatabase", name),
              tables,
              catalog.list("listFunctions", name, "*").stream()
                  .map(function -> catalog.get("getFunction", name, function))
                  .toList()));
    }
    return new CatalogContents(databases);
  }

  /** Creates everything in a catalog, with each location passed through the function. */
  public void createIn(SparkObject catalog, UnaryOperator<URI> relocate) {
    for (Database database : databases) {
      SparkObject name = database.entry().get("name");
      if (!catalog.get("databaseExists", name).as(Boolean.class)) {
        URI location = relocate.apply(database.entry().get("locationUri").as(URI.class));
        catalog.run(
            "createDatabase", database.entry().copy(Map.of("locationUri", location)), false);
      }
      for (StoredTable table : database.tables()) {
        SparkObject tableName = table.entry().get("identifier").get("table");
        catalog.run("createTable", relocated(table.entry(), relocate), false);
        // Hive takes no statistics with a new table.
        table
            .entry()
            .find("stats")
            .ifPresent(
                statistics ->
                    catalog.run("alterTableStats", name, tableName, Scala.option(statistics)));
        if (!table.partitions().isEmpty()) {
          catalog.run(
              "createPartitions",
              name,
              tableName,
              table.partitions().stream().map(partition -> relocated(partition, relocate)).toList(),
              false);
        }
      }
      database.functions().forEach(function -> catalog.run("createFunction", name, function));
    }
  }

  private static SparkObject relocated(SparkObject tableOrPartition, UnaryOperator<URI> relocate) {
    SparkObject storage = tableOrPartition.get("storage");
    return storage
        .find("locationUri")
        .map(
            location ->
                tableOrPartition.copy(
                    Map.of(
                        "storage",
                        storage.copy(
                            Map.of(
                                "locationUri",
                                Scala.option(relocate.apply(location.as(URI.class))))))))
        .orElse(tableOrPartition);
  }
}
