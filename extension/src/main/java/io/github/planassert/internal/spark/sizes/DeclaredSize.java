package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The production size of one table.
 *
 * @param table as the test named it
 * @param columns statistics for the cost-based optimizer, by column name
 */
public record DeclaredSize(
    String table, long bytes, @Nullable Long rows, Map<String, ColumnStatistics> columns) {
  /** The name that stands for every table. */
  public static final String ALL = "*";

  /** Says that the table's data is the real thing, so that it keeps its own size. */
  public static DeclaredSize actual(String table) {
    return new DeclaredSize(table, -1, null, Map.of());
  }

  public boolean isActual() {
    return bytes < 0;
  }

  /** What is known of one column; any part may be missing. */
  public record ColumnStatistics(
      @Nullable Long distinct,
      @Nullable Long nulls,
      @Nullable String min,
      @Nullable String max,
      @Nullable Long avgLength,
      @Nullable Long maxLength) {
    SparkObject toCatalog() {
      return SparkObject.create(
          "catalyst.catalog.CatalogColumnStat",
          count(distinct),
          Scala.option(min),
          Scala.option(max),
          count(nulls),
          Scala.option(avgLength),
          Scala.option(maxLength));
    }
  }

  /** As Spark's {@code CatalogStatistics}, for a table with these columns. */
  SparkObject toCatalog(List<SparkObject> output) {
    Map<String, SparkObject> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach((name, statistics) -> byName.put(name, statistics.toCatalog()));
    // Spark looks statistics up by the exact name, whatever spark.sql.caseSensitive says.
    Map<String, SparkObject> exact = new HashMap<>();
    for (SparkObject column : output) {
      String name = column.string("name");
      Optional.ofNullable(byName.get(name)).ifPresent(statistics -> exact.put(name, statistics));
    }
    return SparkObject.create(
        "catalyst.catalog.CatalogStatistics",
        Scala.bigInt(BigInteger.valueOf(bytes)),
        count(rows),
        Scala.map(exact));
  }

  DeclaredSize times(double factor) {
    return new DeclaredSize(
        table, Math.min(Math.round(bytes * factor), Long.MAX_VALUE - 1), rows, columns);
  }

  private static Object count(@Nullable Long value) {
    return Scala.option(value == null ? null : Scala.bigInt(BigInteger.valueOf(value)));
  }
}
