package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Table;
import java.util.Map;
import java.util.Optional;

/** Tables that are read through a Hive SerDe. */
final class Hive implements Format {
  @Override
  public String name() {
    return "hive";
  }

  @Override
  public boolean owns(SparkObject source) {
    return source.is("HiveTableRelation");
  }

  @Override
  public Storage storage() {
    return Storage.HIVE;
  }

  @Override
  public Optional<Table> tableOf(SparkObject source) {
    return Optional.of(Tables.ofCatalog(source.get("tableMeta")));
  }

  @Override
  public Optional<Table> targetOf(SparkObject command) {
    if (command.is("InsertIntoHiveDirCommand")) {
      return Writes.folderOf(command);
    }
    return command.isAny("InsertIntoHiveTable", "CreateHiveTableAsSelectCommand")
        ? Optional.of(
            Tables.ofCatalog(
                command.is("InsertIntoHiveTable")
                    ? command.get("table")
                    : command.get("tableDesc")))
        : Optional.empty();
  }

  @Override
  public Map<String, String> settingsFor(String catalog) {
    return SparkObject.findClass("hive.HiveExternalCatalog").isEmpty()
        ? Map.of()
        : Map.of("spark.sql.catalogImplementation", "hive");
  }
}
