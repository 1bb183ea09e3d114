package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.StructType;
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
   * @param generated the SQL that computes a partition column, by its name
   * @param unknown what production's table has that this lacks
   * @param isPath whether it describes files that are read by path, of which no table is made
   */
  record StoredTable(
      String name,
      String format,
      List<String> schema,
      List<String> partitionedBy,
      @Nullable Buckets buckets,
      Map<String, String> properties,
      Map<String, String> generated,
      Set<Gap.Kind> unknown,
      boolean isPath)
      implements Definition {
    private static final Pattern ONLY_A_NAME = Pattern.compile("\\w+|`(?:[^`]|``)++`");

    /** The columns of which only the name is known. */
    List<String> untyped() {
      return schema.stream().filter(ONLY_A_NAME.asMatchPredicate()).toList();
    }

    /** With text for a type that is not known. */
    public StructType columns() {
      return schema.isEmpty()
          ? new StructType()
          : StructType.fromDDL(
              schema.stream()
                  .map(
                      column -> ONLY_A_NAME.matcher(column).matches() ? column + " STRING" : column)
                  .collect(joining(", ")));
    }
  }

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
