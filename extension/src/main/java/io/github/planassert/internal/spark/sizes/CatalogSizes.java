package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.sizes.DeclaredSize.ColumnStatistics;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Reads from a real catalog the sizes that its planner works with. */
public final class CatalogSizes {
  private CatalogSizes() {}

  public static DeclaredSize of(SparkSession session, String table) {
    Sessions.requireClassic(session);
    SparkObject execution = Sessions.execution(session.table(table));
    SparkObject relation = execution.get("analyzed");
    // The projection pads CHAR columns.
    while (relation.isAny("SubqueryAlias", "Project")) {
      relation = relation.get("child");
    }
    Optional<SparkObject> stored =
        Mark.catalogEntry(relation).flatMap(entry -> entry.find("stats"));
    // Not the optimized plan of the Dataset, which is the cache if the table is cached.
    SparkObject analyzed = relation;
    SparkObject statistics =
        stored.orElseGet(
            () ->
                Sessions.active(
                    session,
                    () ->
                        Sessions.state(session)
                            .get("optimizer")
                            .get("execute", analyzed)
                            .get("stats")));
    BigInteger bytes = Scala.bigInteger(statistics.get("sizeInBytes"));
    if (bytes.bitLength() > 62) {
      throw new IllegalArgumentException(
          "Spark has no size for "
              + table
              + ", and so plans it as infinitely large. Run ANALYZE TABLE "
              + table
              + " COMPUTE STATISTICS first.");
    }
    Map<String, ColumnStatistics> columns = new HashMap<>();
    stored.ifPresent(
        all ->
            all.get("colStats")
                .entries()
                .forEach(
                    (name, column) ->
                        columns.put(
                            name,
                            new ColumnStatistics(
                                number(column, "distinctCount"),
                                number(column, "nullCount"),
                                text(column, "min"),
                                text(column, "max"),
                                number(column, "avgLen"),
                                number(column, "maxLen")))));
    return new DeclaredSize(table, bytes.longValueExact(), number(statistics, "rowCount"), columns);
  }

  private static @Nullable Long number(SparkObject statistics, String name) {
    return statistics.find(name).map(value -> value.as(Number.class).longValue()).orElse(null);
  }

  private static @Nullable String text(SparkObject statistics, String name) {
    return statistics.find(name).map(SparkObject::toString).orElse(null);
  }
}
