package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Filter;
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
  public record Taken(List<String> columns, Filter.Shape shape, boolean prunes) {}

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
                              shapeOf(filter),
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

  private static Filter.Shape shapeOf(SparkObject filter) {
    return switch (filter.string("op")) {
      case "NOT_NULL" -> Filter.Shape.NOT_NULL;
      case "EQ", "IS_NULL" -> Filter.Shape.ONE;
      case "IN" -> Filter.Shape.LIST;
      case "NOT_EQ", "NOT_IN" -> Filter.Shape.ALL_BUT;
      case "NOT" ->
          filter.get("child").string("op").matches("EQ|IN")
              ? Filter.Shape.ALL_BUT
              : Filter.Shape.OTHER;
      case "GT", "GT_EQ" -> Filter.Shape.AT_LEAST;
      case "LT", "LT_EQ" -> Filter.Shape.AT_MOST;
      default -> Filter.Shape.OTHER;
    };
  }
}
