package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** The kinds of relation, by what Spark's planner learns of their size. */
public enum Storage {
  /** Files whose size is their sum, whatever the filters: a path, or a table without partitions. */
  FILES,
  /**
   * A table whose partitions are in the catalog. It has a size after ANALYZE TABLE, or once it is
   * pruned.
   */
  CATALOG_PARTITIONS,
  HIVE,
  /** Delta, Iceberg and their like, which estimate the files that the filters keep. */
  TABLE_FORMAT,
  /** JDBC, and any other source that reports no size. */
  SILENT,
  /** Rows in memory, and sources with an estimate of their own. */
  OTHER;

  public static Storage of(SparkObject leaf) {
    SparkObject source = Tables.sourceOf(leaf);
    Optional<Storage> known =
        StandIn.roleOf(source)
            .map(StandIn.Role::storage)
            .or(() -> Format.of(source).map(Format::storage));
    if (known.isPresent()) {
      return known.get();
    }
    if (leaf.is("DataSourceV2Relation")) {
      return source.is("FileTable") ? FILES : TABLE_FORMAT;
    }
    if (source.is("HadoopFsRelation")) {
      return source.get("location").is("CatalogFileIndex") ? CATALOG_PARTITIONS : FILES;
    }
    // Asking the source would run code of the user's.
    return source.overrides("sizeInBytes", "BaseRelation") ? OTHER : SILENT;
  }

  public static boolean isRelation(SparkObject node) {
    return node.isAny("LogicalRelation", "HiveTableRelation", "DataSourceV2Relation");
  }

  /** The columns that a relation is partitioned by, directly or through a transform. */
  public static List<String> partitionColumnsOf(SparkObject leaf) {
    if (leaf.is("HiveTableRelation")) {
      return leaf.get("tableMeta").strings("partitionColumnNames");
    }
    if (leaf.is("DataSourceV2Relation")) {
      return leaf.get("table").list("partitioning").stream()
          .flatMap(transform -> transform.list("references").stream())
          .map(column -> column.strings("fieldNames").get(0))
          .distinct()
          .toList();
    }
    return leaf.get("relation")
        .probe("partitionSchema")
        .map(schema -> List.of(schema.as(StructType.class).fieldNames()))
        .orElse(List.of());
  }

  /** Whether a filter can shrink the planner's estimate of such a relation. */
  public boolean shrinksByFilters() {
    return this == CATALOG_PARTITIONS || this == HIVE || this == TABLE_FORMAT;
  }
}
