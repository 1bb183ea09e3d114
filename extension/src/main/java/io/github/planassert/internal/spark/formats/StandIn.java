package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Table;
import java.util.Optional;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.jspecify.annotations.Nullable;

/**
 * The format of a table with no files, which takes the place of an input in a query that is planned
 * and never run.
 */
@SuppressWarnings("serial")
public final class StandIn extends ParquetFileFormat {
  /**
   * What it stands for.
   *
   * @param identity tells it from another input of the same name and columns
   */
  public record Role(Table table, Object identity, Storage storage, Takes takes) {}

  /** What the source can leave out as it reads. */
  public enum Takes {
    NOTHING,
    COLUMNS,
    COLUMNS_AND_FILTERS
  }

  private final Role role;

  public StandIn(Role role) {
    this.role = role;
  }

  /** The role of a V1 relation. */
  public static Optional<Role> roleOf(SparkObject relation) {
    return relation.is("HadoopFsRelation")
            && relation.get("fileFormat").value() instanceof StandIn standIn
        ? Optional.of(standIn.role)
        : Optional.empty();
  }

  public static boolean isOne(SparkObject node) {
    return node.is("LogicalRelation") && roleOf(node.get("relation")).isPresent();
  }

  // Exchange reuse and caches recognize a table by equality.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StandIn standIn && role.equals(standIn.role);
  }

  @Override
  public int hashCode() {
    return role.hashCode();
  }
}
