package io.github.planassert.internal.spark.sizes;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * What a relation carries once its size has been declared. The relation holds the mark's number in
 * its properties or options, which survive every rule that copies it.
 *
 * @param data the bytes that are read
 * @param planned the bytes that production's planner assumes
 * @param rowShare the part of the declared rows that the planner assumes
 */
public record Mark(
    DeclaredSize declared, Extent data, Extent planned, double rowShare, Set<Trait> traits) {
  private static final String KEY = "planassert.size";

  /** Equal marks share a number, since Spark finds a cache by the equality of plans. */
  private static final Map<Mark, Integer> NUMBERS = new HashMap<>();

  private static final List<Mark> BY_NUMBER = new ArrayList<>();

  /** What is special about a mark. */
  public enum Trait {
    /** The filters above the relation have been applied to it. */
    FILTERED,
    /** Its size is that of a result, whose filters do not shrink it again. */
    OF_RESULT,
    /**
     * Its size was given to a Dataset, view or alias, and so not to files that a filter could skip.
     */
    OF_ROWS,
    /** The cost-based optimizer may have row counts in production that the test does not give. */
    UNCOUNTED
  }

  /** The mark on a leaf of a logical plan. */
  public static Optional<Mark> on(SparkObject leaf) {
    if (leaf.is("DataSourceV2ScanRelation")) {
      // A source that reports no size keeps its own scan.
      return SizedScan.markOf(leaf.get("scan"))
          .or(
              () ->
                  on(leaf.get("relation"))
                      .filter(
                          mark ->
                              leaf.get("stats").number("sizeInBytes")
                                  == SQLConf.get().defaultSizeInBytes())
                      .map(mark -> mark.planning(Extent.UNKNOWN)));
    }
    Optional<SparkObject> properties =
        leaf.is("DataSourceV2Relation")
            ? leaf.find("options")
            : catalogEntry(leaf).map(entry -> entry.get("properties"));
    return properties
        .flatMap(all -> all.find("get", KEY))
        .map(number -> numbered(Integer.parseInt(number.toString())));
  }

  public static Optional<SparkObject> catalogEntry(SparkObject leaf) {
    if (leaf.is("HiveTableRelation")) {
      return leaf.find("tableMeta");
    }
    return leaf.is("LogicalRelation") ? leaf.find("catalogTable") : Optional.empty();
  }

  /** The second V1 or Hive relation, with the declared size of the first if that has one. */
  public static SparkObject carryOver(SparkObject from, SparkObject to) {
    return on(from).map(mark -> mark.attachTo(to)).orElse(to);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** The rows that are read, if their number is declared. */
  public Optional<Long> rows() {
    return Optional.ofNullable(declared.rows()).map(rows -> Math.round(rows * rowShare));
  }

  Mark planning(Extent bytes) {
    return new Mark(declared, data, bytes, rowShare, traits);
  }

  Mark with(Trait trait) {
    return new Mark(
        declared,
        data,
        planned,
        rowShare,
        Stream.concat(traits.stream(), Stream.of(trait)).collect(toSet()));
  }

  /** A copy of the relation with this mark and its statistics. */
  SparkObject attachTo(SparkObject relation) {
    return relation.is("DataSourceV2Relation")
        ? attachToV2(relation)
        : attach(
            relation, declared.toCatalog(Extent.bytes(planned.usual()), relation.list("output")));
  }

  /** The same for a V1 or Hive relation that keeps the row counts that it has. */
  SparkObject reattachTo(SparkObject relation) {
    return attach(
        relation,
        catalogEntry(relation)
            .orElseThrow()
            .get("stats")
            .copy(Map.of("sizeInBytes", Scala.bigInt(Extent.bytes(planned.usual())))));
  }

  private SparkObject attachToV2(SparkObject relation) {
    Map<String, String> options =
        new HashMap<>(
            relation.get("options").as(CaseInsensitiveStringMap.class).asCaseSensitiveMap());
    options.put(KEY, number(this));
    return relation.copy(Map.of("options", new CaseInsensitiveStringMap(options)));
  }

  private SparkObject attach(SparkObject relation, SparkObject statistics) {
    SparkObject entry = catalogEntry(relation).orElseGet(() -> unnamedEntry(relation));
    SparkObject marked =
        entry.copy(
            Map.of(
                "stats",
                Scala.option(statistics),
                "properties",
                entry.get("properties").get("updated", KEY, number(this))));
    return relation.copy(
        relation.is("HiveTableRelation")
            ? Map.of("tableMeta", marked)
            : Map.of("catalogTable", Scala.option(marked)));
  }

  /** Only a catalog entry can carry statistics, so a path gets one. */
  private static SparkObject unnamedEntry(SparkObject relation) {
    return SparkObject.create(
            "catalyst.catalog.CatalogTable",
            SparkObject.create("catalyst.TableIdentifier", "declared", Scala.option("default")),
            SparkObject.module("catalyst.catalog.CatalogTableType").get("EXTERNAL"),
            SparkObject.module("catalyst.catalog.CatalogStorageFormat").get("empty"),
            relation.get("schema"))
        .copy(Map.of("properties", Scala.map(Map.of(Tables.UNNAMED, "true"))));
  }

  private static synchronized String number(Mark mark) {
    return NUMBERS
        .computeIfAbsent(
            mark,
            unused -> {
              BY_NUMBER.add(mark);
              return BY_NUMBER.size() - 1;
            })
        .toString();
  }

  private static synchronized Mark numbered(int number) {
    return BY_NUMBER.get(number);
  }
}
