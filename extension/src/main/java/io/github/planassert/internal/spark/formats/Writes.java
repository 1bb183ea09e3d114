package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Table;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SaveMode;

/** Finds the table that a command writes to. */
public final class Writes {
  private Writes() {}

  /** The logical command behind a physical one. */
  public static SparkObject commandOf(SparkObject physical) {
    return physical.probe("cmd").or(() -> physical.find("logicalLink")).orElse(physical);
  }

  /** Empty for anything but a command that changes a table's rows. */
  public static Optional<Table> targetOf(SparkObject command) {
    return Format.first(format -> format.targetOf(command)).or(() -> targetOfSparks(command));
  }

  static Optional<Table> folderOf(SparkObject command) {
    return command
        .get("storage")
        .find("locationUri")
        .map(uri -> Tables.at(List.of(uri.as(URI.class).getPath())));
  }

  private static Optional<Table> targetOfSparks(SparkObject command) {
    if (command.is("InsertIntoHadoopFsRelationCommand")) {
      return command
          .find("catalogTable")
          .map(Tables::ofCatalog)
          .or(() -> Optional.of(Tables.at(List.of(command.string("outputPath")))));
    }
    if (command.is("CreateDataSourceTableAsSelectCommand")) {
      return Optional.of(Tables.ofCatalog(command.get("table")));
    }
    if (command.is("InsertIntoDataSourceDirCommand")) {
      return folderOf(command);
    }
    if (command.is("SaveIntoDataSourceCommand")) {
      SparkObject options = command.get("options");
      return options
          .find("get", "path")
          .map(path -> Tables.at(List.of(path.toString())))
          .or(() -> Optional.of(new Table(command.get("dataSource").type(), List.of(), List.of())));
    }
    if (command.is("InsertIntoDataSourceCommand")) {
      return Tables.of(command.get("logicalRelation"));
    }
    if (command.is("V2CreateTableAsSelectPlan")) {
      return Optional.of(
          Tables.ofIdentifier(
              command.get("name").get("catalog"), command.get("name").get("identifier")));
    }
    if (command.is("V2WriteCommand")) {
      return firstTable(command.get(command.is("RowLevelWrite") ? "originalTable" : "table"));
    }
    return ofStream(command);
  }

  /** Whether the table holds nothing but the command's rows once it has run. */
  public static boolean replacesAll(SparkObject command) {
    if (command.isAny("V2CreateTableAsSelectPlan", "CreateHiveTableAsSelectCommand")) {
      return true;
    }
    if (command.is("OverwriteByExpression")) {
      return command.get("deleteExpr").flag("foldable");
    }
    if (command.is("InsertIntoHiveTable")) {
      return command.flag("overwrite") && command.list("partition").isEmpty();
    }
    boolean partly =
        command.is("InsertIntoHadoopFsRelationCommand")
            ? command.flag("dynamicPartitionOverwrite")
                || !command.list("staticPartitions").isEmpty()
            : command.probe("options").stream()
                .flatMap(options -> options.entries().keySet().stream())
                .anyMatch(option -> option.matches("(?i)replaceWhere|partitionOverwriteMode"));
    return !partly
        && command
            .probe("mode")
            .filter(
                mode ->
                    mode.value() == SaveMode.Overwrite || mode.value() == SaveMode.ErrorIfExists)
            .isPresent();
  }

  private static Optional<Table> ofStream(SparkObject command) {
    if (command.isAny("WriteToMicroBatchDataSource", "WriteToDataSourceV2")) {
      return command
          .find("relation")
          .flatMap(Tables::of)
          .or(() -> command.probe("table").map(Tables::ofConnector));
    }
    if (command.is("WriteToMicroBatchDataSourceV1")) {
      return command
          .find("catalogTable")
          .map(Tables::ofCatalog)
          .or(
              () ->
                  command
                      .get("writeOptions")
                      .find("get", "path")
                      .map(path -> Tables.at(List.of(path.toString()))));
    }
    return Optional.empty();
  }

  static Optional<Table> firstTable(SparkObject plan) {
    return Tables.of(Trees.leaves(plan).get(0));
  }
}
