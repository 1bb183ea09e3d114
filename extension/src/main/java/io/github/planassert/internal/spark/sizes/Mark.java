package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * What a relation carries once its size has been declared. It is stored as text in the relation's
 * properties or options, which survive every rule that copies the relation.
 *
 * @param share the part of the fixture that partition filters keep; null until one is seen, and NaN
 *     if the fixture is empty
 * @param table as the test named it
 */
public record Mark(long declaredBytes, @Nullable Long rows, @Nullable Double share, String table) {
  private static final String KEY = "planassert.size";

  /** The mark on a leaf of a logical plan. */
  public static Optional<Mark> on(SparkObject leaf) {
    if (leaf.is("DataSourceV2ScanRelation")) {
      return SizedScan.markOf(leaf.get("scan"));
    }
    Optional<SparkObject> properties =
        leaf.is("DataSourceV2Relation")
            ? leaf.find("options")
            : catalogEntry(leaf).map(entry -> entry.get("properties"));
    return properties.flatMap(all -> all.find("get", KEY)).map(text -> parse(text.toString()));
  }

  static Optional<SparkObject> catalogEntry(SparkObject leaf) {
    if (leaf.is("HiveTableRelation")) {
      return leaf.find("tableMeta");
    }
    return leaf.is("LogicalRelation") ? leaf.find("catalogTable") : Optional.empty();
  }

  /** The second V1 or Hive relation, with the declared size of the first if that has one. */
  public static SparkObject carryOver(SparkObject from, SparkObject to) {
    return on(from)
        .map(
            mark ->
                mark.attach(
                    to,
                    catalogEntry(to).orElseThrow(),
                    catalogEntry(from).orElseThrow().get("stats")))
        .orElse(to);
  }

  /** Whether a partition filter misses the whole fixture, so that the size cannot be scaled. */
  public boolean missesFixture() {
    return share != null && share == 0;
  }

  /** A figure for the whole table, scaled by the share where there is one. */
  public long scale(long whole) {
    return share != null && share > 0 ? Math.round(whole * share) : whole;
  }

  Mark keeping(double keptShare) {
    return new Mark(declaredBytes, rows, keptShare, table);
  }

  /** A copy of a V2 relation with this mark. */
  SparkObject attachToV2(SparkObject relation) {
    Map<String, String> options =
        new HashMap<>(
            relation.get("options").as(CaseInsensitiveStringMap.class).asCaseSensitiveMap());
    options.put(KEY, text());
    return relation.copy(Map.of("options", new CaseInsensitiveStringMap(options)));
  }

  /** A copy of a V1 or Hive relation with this mark and these statistics. */
  SparkObject attach(SparkObject relation, SparkObject entry, SparkObject statistics) {
    SparkObject marked =
        entry.copy(
            Map.of(
                "stats",
                Scala.option(statistics),
                "properties",
                entry.get("properties").get("updated", KEY, text())));
    return relation.copy(
        relation.is("HiveTableRelation")
            ? Map.of("tableMeta", marked)
            : Map.of("catalogTable", Scala.option(marked)));
  }

  private String text() {
    return declaredBytes + " " + rows + " " + share + " " + table;
  }

  private static Mark parse(String text) {
    String[] parts = text.split(" ", 4);
    return new Mark(
        Long.parseLong(parts[0]),
        parts[1].equals("null") ? null : Long.valueOf(parts[1]),
        parts[2].equals("null") ? null : Double.valueOf(parts[2]),
        parts[3]);
  }
}
