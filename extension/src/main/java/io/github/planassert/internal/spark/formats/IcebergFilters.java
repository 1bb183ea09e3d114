package io.github.planassert.internal.spark.formats;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.Optional;

/** Hands Spark's conditions to Iceberg, as a scan does. */
public final class IcebergFilters {
  private IcebergFilters() {}

  /** Iceberg's expression; empty for a condition that it does not take. */
  public static Optional<SparkObject> convert(SparkObject table, SparkObject condition) {
    return SparkObject.module("execution.datasources.v2.DataSourceV2Strategy")
        .find("translateFilterV2", condition)
        .flatMap(
            predicate ->
                SparkObject.findStatic(
                    table, "org.apache.iceberg.spark.SparkV2Filters", "convert", predicate));
  }

  /** As the scan prints those that it takes. */
  public static String describe(SparkObject table, List<SparkObject> conditions) {
    return conditions.stream()
        .flatMap(condition -> convert(table, condition).stream())
        .map(
            filter ->
                SparkObject.callStatic(
                        table, "org.apache.iceberg.spark.Spark3Util", "describe", filter)
                    .toString())
        .collect(joining(", "));
  }
}
