package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * What is particular to one table format. A <i>source</i> is a V1 relation, a V2 table or scan, or
 * a leaf that has neither.
 */
public interface Format {
  /** Every format that planassert knows. */
  static List<Format> all() {
    return List.of(new DeltaLake(), new Iceberg(), new Hive(), new Jdbc());
  }

  static Optional<Format> of(SparkObject source) {
    return all().stream().filter(format -> format.owns(source)).findFirst();
  }

  static Optional<Format> named(String name) {
    return all().stream().filter(format -> format.name().equals(name)).findFirst();
  }

  static boolean any(Predicate<Format> question) {
    return all().stream().anyMatch(question);
  }

  static <T> Optional<T> first(Function<Format, Optional<T>> question) {
    return all().stream().flatMap(format -> question.apply(format).stream()).findFirst();
  }

  /** As a scan and a snapshot call it. */
  String name();

  boolean owns(SparkObject source);

  Storage storage();

  /** Empty where the source goes by its name in a catalog. */
  default Optional<Table> tableOf(SparkObject source) {
    return Optional.empty();
  }

  /** The table that one of its own commands changes. */
  default Optional<Table> targetOf(SparkObject command) {
    return Optional.empty();
  }

  /**
   * The settings without which a catalog, given by its key, cannot hold its tables; none if its
   * library is missing.
   */
  default Map<String, String> settingsFor(String catalog) {
    return Map.of();
  }

  /** The table properties behind a V1 relation. */
  default Map<String, String> propertiesOf(SparkObject relation) {
    return Map.of();
  }

  /** The conditions by which it picks the files of a relation, for those of a filter on it. */
  default List<SparkObject> pruningConditions(SparkObject leaf, List<SparkObject> conditions) {
    return Stream.concat(conditions.stream(), derivedConditions(leaf, conditions).stream())
        .toList();
  }

  /** The conditions on partition columns that it derives from these, and no plan shows. */
  default List<SparkObject> derivedConditions(SparkObject leaf, List<SparkObject> conditions) {
    return List.of();
  }

  /** Whether an RDD, or the scheduler's note on one, holds its metadata. */
  default boolean isState(SparkObject rdd) {
    return false;
  }

  /** Whether a leaf of a logical plan holds its metadata. */
  default boolean isLog(SparkObject leaf) {
    return false;
  }

  /** Whether a logical or physical plan is a list of files that it joins a table's rows with. */
  default boolean isFileList(SparkObject plan) {
    return false;
  }

  /** Whether an analyzed query only rearranges a table's files. */
  default boolean isCompaction(SparkObject query) {
    return false;
  }

  /** Whether a physical scan reads the files that a command picked before any query ran. */
  default boolean readsPickedFiles(SparkObject scan) {
    return false;
  }

  /** A command that changes rows in place, if this format runs it as several queries. */
  default Optional<RowChange> rowChangeOf(SparkObject command) {
    return Optional.empty();
  }

  /**
   * How it writes rows, if an execution of this name is its write, for which no plan has a node.
   */
  default Optional<Writer> writerOf(String execution) {
    return Optional.empty();
  }

  /** A MERGE, UPDATE or DELETE. Which queries it runs depends on the rows that match. */
  interface RowChange {
    /** The terms on the target alone, by which it picks its files. */
    List<SparkObject> conditionsOnTarget();

    /**
     * Present if it left out a query because no row matched.
     *
     * @param queries the analyzed plans of those that it ran
     */
    Optional<BlindSpot> skipped(List<SparkObject> queries, boolean wrote);

    /**
     * What it reads and joins when rows match, as analyzed plans. The last gives the rows that it
     * writes.
     */
    List<SparkObject> queries();

    Writer writer();
  }

  /** What a format does to the rows that it writes. */
  interface Writer {
    List<String> partitionColumnsOf(SparkSession session, Table table);

    /** Whether it shuffles them. The options' keys ignore letter case. */
    boolean shuffles(
        SparkSession session,
        Table table,
        Map<String, String> options,
        Map<String, String> settings);
  }
}
