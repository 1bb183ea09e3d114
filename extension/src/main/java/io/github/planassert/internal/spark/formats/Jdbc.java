package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Table;
import java.util.List;
import java.util.Optional;

/** Tables behind JDBC. */
final class Jdbc implements Format {
  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public boolean owns(SparkObject source) {
    return source.type().startsWith("JDBC")
        || source.value().getClass().getName().contains(".jdbc.");
  }

  @Override
  public Storage storage() {
    return Storage.SILENT;
  }

  @Override
  public Optional<Table> tableOf(SparkObject source) {
    return source.is("JDBCRelation")
        ? Optional.of(named(source.get("jdbcOptions").string("tableOrQuery")))
        : Optional.empty();
  }

  @Override
  public Optional<Table> targetOf(SparkObject command) {
    return command.is("SaveIntoDataSourceCommand")
            && command.get("options").find("get", "path").isEmpty()
        ? command.get("options").find("get", "dbtable").map(name -> named(name.toString()))
        : Optional.empty();
  }

  /** A table that is given as a query has no name: its text holds literal values. */
  private static Table named(String tableOrQuery) {
    return tableOrQuery.strip().startsWith("(")
        ? new Table("jdbc query", List.of(), List.of())
        : Tables.named(List.of(tableOrQuery.replace("\"", "").split("\\.", -1)), List.of());
  }
}
