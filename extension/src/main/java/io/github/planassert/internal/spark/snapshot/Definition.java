package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a snapshot needs to make a table or a view again. */
public sealed interface Definition {
  /** Without the session catalog and its default database. */
  String name();

  /**
   * A table.
   *
   * @param schema each column as SQL, such as {@code id BIGINT}
   * @param partitionedBy columns, or transforms such as {@code days(ts)}
   * @param properties those of {@link PlannerKeys#isTableProperty} that it has
   */
  record StoredTable(
      String name,
      String format,
      List<String> schema,
      List<String> partitionedBy,
      @Nullable Buckets buckets,
      Map<String, String> properties)
      implements Definition {}

  /** Spark's own bucketing. */
  record Buckets(int count, List<String> by, List<String> sortedBy) {
    /** From Spark's {@code BucketSpec}. */
    public static Buckets of(SparkObject spec) {
      return new Buckets(
          (int) spec.number("numBuckets"),
          spec.strings("bucketColumnNames"),
          spec.strings("sortColumnNames"));
    }
  }

  /**
   * A view.
   *
   * @param namespace where the names in its SQL are looked up
   */
  record View(String name, String namespace, List<String> columns, String sql)
      implements Definition {}
}
