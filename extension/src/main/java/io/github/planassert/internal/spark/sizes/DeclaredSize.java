package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Table;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The production size of one table, or of each that a pattern fits.
 *
 * @param table as the test named it
 * @param columns statistics for the cost-based optimizer, by column name
 * @param analyzed whether production's catalog has statistics for it; null if that is not stated
 */
public record DeclaredSize(
    String table,
    long bytes,
    @Nullable Long rows,
    Map<String, ColumnStatistics> columns,
    @Nullable Boolean analyzed,
    Partitions partitions,
    Logged logged) {

  /** The pattern that fits every table. */
  public static final String ALL = "*";

  /** A size that no event log has added to. */
  public DeclaredSize(
      String table,
      long bytes,
      @Nullable Long rows,
      Map<String, ColumnStatistics> columns,
      @Nullable Boolean analyzed,
      Partitions partitions) {
    this(table, bytes, rows, columns, analyzed, partitions, Logged.NOTHING);
  }

  /** Bytes, and nothing else. */
  public static DeclaredSize of(String table, long bytes) {
    return new DeclaredSize(table, bytes, null, Map.of(), null, Partitions.UNSTATED);
  }

  /** Says that the table's data is the real thing, so that it keeps its own size. */
  public static DeclaredSize actual(String table) {
    return of(table, -1);
  }

  public boolean isActual() {
    return bytes < 0;
  }

  public boolean isPattern() {
    return Table.isPattern(table);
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

  /**
   * Only ANALYZE TABLE gives a table row counts and column statistics. A log counts rows without.
   */
  Optional<Boolean> hasStatistics() {
    boolean counted = (rows != null && logged.whole().rows() == null) || !columns.isEmpty();
    return Optional.ofNullable(analyzed).or(() -> counted ? Optional.of(true) : Optional.empty());
  }

  boolean isFromLogs() {
    return logged.whole().size() != null;
  }

  Extent extent() {
    Span seen = logged.whole().size();
    return seen == null
        ? Extent.exactly((double) Math.max(bytes, partitions.listed().isEmpty() ? 0 : 1))
        : Logged.extentOf(seen, table);
  }

  Optional<Extent> extentInRows() {
    return Optional.ofNullable(logged.whole().rows())
        .filter(unused -> isFromLogs())
        .map(seen -> logged.rowsOf(seen, table))
        .or(() -> Optional.ofNullable(rows).map(Extent::exactly));
  }

  DeclaredSize named(String name) {
    return new DeclaredSize(name, bytes, rows, columns, analyzed, partitions, logged);
  }

  public DeclaredSize withPartitions(Partitions stated) {
    return new DeclaredSize(table, bytes, rows, columns, analyzed, stated, logged);
  }

  DeclaredSize withAnalyzed(boolean stated) {
    return new DeclaredSize(table, bytes, rows, columns, stated, partitions, logged);
  }

  /** As Spark's {@code CatalogStatistics}, for a table with these columns. */
  SparkObject toCatalog(BigInteger plannedBytes, List<SparkObject> output) {
    boolean counted = hasStatistics().orElse(false);
    Map<String, SparkObject> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach((name, statistics) -> byName.put(name, statistics.toCatalog()));
    // Spark looks statistics up by the exact name, whatever spark.sql.caseSensitive says.
    Map<String, SparkObject> exact = new HashMap<>();
    for (SparkObject column : output) {
      String name = column.string("name");
      Optional.ofNullable(byName.get(name))
          .filter(unused -> counted)
          .ifPresent(statistics -> exact.put(name, statistics));
    }
    return SparkObject.create(
        "catalyst.catalog.CatalogStatistics",
        Scala.bigInt(plannedBytes),
        count(counted ? rows : null),
        Scala.map(exact));
  }

  private static Object count(@Nullable Long value) {
    return Scala.option(value == null ? null : Scala.bigInt(BigInteger.valueOf(value)));
  }
}
