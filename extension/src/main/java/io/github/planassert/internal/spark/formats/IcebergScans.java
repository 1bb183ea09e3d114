package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the filters that an Iceberg scan took. */
public final class IcebergScans {
  /**
   * One filter.
   *
   * @param prunes whether Iceberg can project it onto the table's partition transforms
   */
  public record Taken(List<String> columns, boolean notNull, boolean prunes) {}

  private IcebergScans() {}

  public static boolean isIcebergs(SparkObject scanOrTable) {
    return scanOrTable.value().getClass().getName().startsWith("org.apache.iceberg.");
  }

  /** Empty for a kind of scan that does not reveal them. */
  public static Optional<List<Taken>> filtersOf(SparkObject scan) {
    return scan.probe("filters")
        .or(() -> scan.probe("filterExpressions"))
        .map(
            filters -> {
              SparkObject projection =
                  SparkObject.callStatic(
                      scan,
                      "org.apache.iceberg.expressions.Projections",
                      "inclusive",
                      scan.get("table").get("spec"),
                      false);
              return filters.elements().stream()
                  .map(
                      filter ->
                          new Taken(
                              columnsOf(filter).distinct().toList(),
                              filter.string("op").equals("NOT_NULL"),
                              !projection.get("project", filter).string("op").equals("TRUE")))
                  .toList();
            });
  }

  private static Stream<String> columnsOf(SparkObject filter) {
    if (filter.has("ref")) {
      return Stream.of(filter.get("ref").string("name"));
    }
    return Stream.of("left", "right", "child")
        .flatMap(part -> filter.probe(part).stream())
        .flatMap(IcebergScans::columnsOf);
  }
}
