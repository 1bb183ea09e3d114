package io.github.planassert.internal.spark.snapshot;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.sizes.FilterKey;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Span;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Gathers what the scans in event logs show of one table or path. */
public final class LoggedTable {
  private static final int MOST_SHAPES = 40;
  private static final int MOST_VALUES = 100;

  private final Map<String, Optional<DataType>> columns = new LinkedHashMap<>();
  private final Map<String, Map<String, Sighting>> reads = new HashMap<>();
  private final Map<String, String> properties = new HashMap<>();
  private String format = "unknown";
  private Map<String, Optional<DataType>> partitionColumns = Map.of();
  private boolean knowsPartitions;
  private boolean generatesPartitions;
  private boolean isBucketed;
  private Definition.@Nullable Buckets buckets;
  private boolean broadcast;
  private boolean inMetastore;
  private long leastByJoins;
  private long mostByJoins = Long.MAX_VALUE;
  private Sighting whole = new Sighting(Logged.Amount.NONE, 0);

  /** An amount, and when the last run that added to it started. */
  private record Sighting(Logged.Amount amount, long time) {
    Sighting and(Sighting other) {
      return time > other.time
          ? other.and(this)
          : new Sighting(
              amount.merge(other.amount, time == other.time ? Span::and : Span::then), other.time);
    }
  }

  /**
   * What one scan shows of a table's form.
   *
   * @param columns with no type where the log has none
   * @param partitionColumns in the same way; empty if it cannot show them
   * @param buckets their number; 0 if it has none, and -1 if the log does not say how many
   * @param bucketedBy empty if the plan does not show that
   * @param tracksPartitions whether the catalog may know its partitions
   * @param generatesPartitions whether it computes a partition column, by SQL that no log has
   */
  public record Form(
      String format,
      Map<String, Optional<DataType>> columns,
      Optional<Map<String, Optional<DataType>>> partitionColumns,
      int buckets,
      List<String> bucketedBy,
      boolean tracksPartitions,
      boolean generatesPartitions) {}

  public void add(Form form, boolean isBroadcast, boolean withMetastore) {
    inMetastore |= withMetastore;
    // Spark reads CSV and JSON as text to find their columns.
    if (form.format().equals("text") && format.matches("csv|json")) {
      return;
    }
    if (format.equals("text") && form.format().matches("csv|json")) {
      columns.clear();
    }
    format = form.format();
    broadcast |= isBroadcast;
    form.columns().forEach((name, type) -> columns.merge(name, type, LoggedTable::wider));
    form.partitionColumns().ifPresent(this::addPartitionColumns);
    generatesPartitions |= form.generatesPartitions();
    isBucketed |= form.buckets() != 0;
    if (form.buckets() > 0 && !form.bucketedBy().isEmpty()) {
      buckets = new Definition.Buckets(form.buckets(), form.bucketedBy(), List.of());
    }
    if (!form.tracksPartitions()) {
      properties.put(PlannerKeys.PARTITION_PROVIDER, "filesystem");
    }
  }

  /** Takes what a scan read, and when its application started. */
  public void add(FilterKey filter, Logged.Amount amount, long time) {
    whole = whole.and(new Sighting(filter.keepsAll() ? amount : amount.asLowerBound(), time));
    if (!filter.keepsAll()) {
      addRead(filter.shape(), filter.values(), new Sighting(amount, time));
    }
  }

  /** Takes what one join suggests, in the unit of {@link Logged#byJoins}. */
  public void addJoin(Span suggested) {
    leastByJoins = Math.max(leastByJoins, suggested.least());
    mostByJoins = Math.min(mostByJoins, suggested.most());
  }

  /** For another of the same name, which may be older or newer. */
  public void add(LoggedTable other) {
    other.columns.forEach((name, type) -> columns.merge(name, type, LoggedTable::wider));
    add(other.logged());
  }

  void add(Logged other) {
    broadcast |= other.broadcast();
    Optional.ofNullable(other.byJoins()).ifPresent(this::addJoin);
    whole = whole.and(new Sighting(other.whole(), whole.time()));
    other
        .reads()
        .forEach(
            (shape, amounts) ->
                amounts.forEach(
                    (values, amount) ->
                        addRead(
                            shape,
                            values,
                            new Sighting(
                                amount,
                                reads
                                    .getOrDefault(shape, Map.of())
                                    .getOrDefault(values, whole)
                                    .time()))));
  }

  /** Only a Hive metastore keeps statistics of a Delta table. */
  boolean surelyLacksStatistics() {
    return format.equals("delta") && !inMetastore;
  }

  Logged logged() {
    Map<String, Map<String, Logged.Amount>> amounts = new HashMap<>();
    reads.forEach(
        (shape, seen) ->
            amounts.put(
                shape,
                seen.entrySet().stream()
                    .collect(toMap(Map.Entry::getKey, read -> read.getValue().amount()))));
    // Joins that contradict each other owe that to a hint.
    Span byJoins = new Span(leastByJoins, mostByJoins);
    boolean isTelling = leastByJoins < mostByJoins && !byJoins.equals(Span.atLeast(0));
    return new Logged(
        whole
            .amount()
            .merge(
                new Logged.Amount(
                    Span.atLeast(0), format.equals("iceberg") ? Span.atLeast(0) : null, 0),
                Span::and),
        broadcast,
        isTelling ? byJoins : null,
        false,
        amounts);
  }

  /**
   * The table, with what an earlier version of it has.
   *
   * @param earlier from other logs, perhaps completed by hand
   */
  Definition.StoredTable definition(
      String name, boolean isPath, Definition.@Nullable StoredTable earlier) {
    Map<String, Optional<DataType>> all = new LinkedHashMap<>();
    Set<Gap.Kind> unknown = EnumSet.of(Gap.Kind.COLUMNS);
    if (!knowsPartitions || generatesPartitions) {
      unknown.add(Gap.Kind.PARTITIONS);
    }
    if (isBucketed && buckets == null) {
      unknown.add(Gap.Kind.LAYOUT);
    }
    List<String> partitionedBy =
        partitionColumns.keySet().stream().map(SnapshotTables::quotedIfNeeded).toList();
    if (earlier != null) {
      List<String> untyped =
          earlier.untyped().stream().map(column -> SnapshotTables.partsOf(column).get(0)).toList();
      for (StructField field : earlier.columns().fields()) {
        all.put(
            field.name(),
            Optional.of(field.dataType()).filter(unused -> !untyped.contains(field.name())));
      }
      unknown.retainAll(earlier.unknown());
    }
    columns.forEach((column, type) -> all.merge(column, type, LoggedTable::wider));
    // A log has no type for a partition column of files, and text takes any value.
    partitionColumns.forEach(
        (column, type) ->
            all.put(
                column,
                requireNonNullElse(all.remove(column), type)
                    .or(() -> Optional.of(DataTypes.StringType))));
    return new Definition.StoredTable(
        name,
        format,
        all.entrySet().stream()
            .map(
                column ->
                    SnapshotTables.quotedIfNeeded(column.getKey())
                        + column.getValue().map(type -> " " + type.sql()).orElse(""))
            .toList(),
        earlier == null || earlier.partitionedBy().isEmpty()
            ? partitionedBy
            : earlier.partitionedBy(),
        earlier == null || earlier.buckets() == null ? buckets : earlier.buckets(),
        earlier == null ? properties : earlier.properties(),
        earlier == null ? Map.of() : earlier.generated(),
        unknown,
        isPath);
  }

  private void addPartitionColumns(Map<String, Optional<DataType>> seen) {
    knowsPartitions = true;
    Map<String, Optional<DataType>> all =
        new LinkedHashMap<>(seen.size() > partitionColumns.size() ? seen : partitionColumns);
    Stream.of(partitionColumns, seen)
        .forEach(each -> each.forEach((name, type) -> all.merge(name, type, LoggedTable::wider)));
    partitionColumns = all;
  }

  /**
   * Past the limits, reads are kept only by their shape, or not at all. That costs no more than
   * precision.
   */
  private void addRead(String shape, String values, Sighting seen) {
    if (reads.size() < MOST_SHAPES || reads.containsKey(shape)) {
      Map<String, Sighting> ofShape = reads.computeIfAbsent(shape, unused -> new HashMap<>());
      if (ofShape.size() < MOST_VALUES || ofShape.containsKey(values)) {
        ofShape.merge(values, seen, Sighting::and);
        return;
      }
      String anyDate = values.replaceFirst(" .*", " " + FilterKey.ANY);
      boolean isKnownFilter =
          values.contains(" ")
              && (ofShape.containsKey(anyDate) || ofShape.size() < 2 * MOST_VALUES);
      ofShape.merge(
          isKnownFilter ? anyDate : FilterKey.ANY,
          seen,
          (one, other) -> new Sighting(one.amount().merge(other.amount(), Span::and), 0));
    }
  }

  /** Scans read different fields of a struct. */
  private static Optional<DataType> wider(Optional<DataType> one, Optional<DataType> other) {
    return one.isPresent() && other.isPresent()
        ? Optional.of(wider(one.get(), other.get()))
        : one.or(() -> other);
  }

  private static DataType wider(DataType one, DataType other) {
    if (one instanceof StructType first && other instanceof StructType second) {
      Map<String, DataType> fields = new LinkedHashMap<>();
      Stream.of(first, second)
          .flatMap(struct -> Arrays.stream(struct.fields()))
          .forEach(field -> fields.merge(field.name(), field.dataType(), LoggedTable::wider));
      return DataTypes.createStructType(
          fields.entrySet().stream()
              .map(field -> DataTypes.createStructField(field.getKey(), field.getValue(), true))
              .toList());
    }
    if (one instanceof ArrayType first && other instanceof ArrayType second) {
      return DataTypes.createArrayType(wider(first.elementType(), second.elementType()));
    }
    return one instanceof MapType first && other instanceof MapType second
        ? DataTypes.createMapType(first.keyType(), wider(first.valueType(), second.valueType()))
        : one;
  }
}
