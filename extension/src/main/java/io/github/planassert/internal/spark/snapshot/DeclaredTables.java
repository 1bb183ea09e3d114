package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.model.Statistics;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import io.github.planassert.internal.spark.sizes.TableStatistics;
import io.github.planassert.plan.Table;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/**
 * What a test declares of tables, for those that its plans no longer read.
 *
 * @param files those that may have their columns, nearest first
 */
public record DeclaredTables(DeclaredSizes sizes, List<Snapshot> files) {
  public static final DeclaredTables NONE = new DeclaredTables(DeclaredSizes.NONE, List.of());

  /** For a table by its name in a baseline, which of a path is only the end. */
  public Statistics statisticsOf(String name) {
    DeclaredSize size =
        sizes.all().stream()
            .filter(own -> Table.steady(Table.plainPath(own.table())).endsWith("/" + name))
            .findFirst()
            .or(
                () ->
                    sizes.sizeOf(
                        new Table(name, Tables.ofNameOrPath(name).identifier(), List.of(name))))
            .filter(own -> !own.isActual())
            .orElse(null);
    return files.stream()
        .flatMap(file -> file.table(name).stream())
        .filter(table -> !table.schema().isEmpty())
        .findFirst()
        .map(
            table ->
                TableStatistics.of(size, table.columns(), table.partitionedBy(), table.format()))
        .orElseGet(() -> TableStatistics.of(size, new StructType(), List.of(), ""));
  }
}
