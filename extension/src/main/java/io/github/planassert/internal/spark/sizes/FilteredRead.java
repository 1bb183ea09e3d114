package io.github.planassert.internal.spark.sizes;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.IcebergFilters;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Size;
import io.github.planassert.plan.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.types.StructType;

/** Works out how much of a declared table a filter reads, and what the planner then assumes. */
final class FilteredRead {
  private static final String EXPRESSIONS = "catalyst.expressions.";
  private static final Map<String, String> OPPOSITES =
      Map.of(
          "LessThan",
          "GreaterThanOrEqual",
          "LessThanOrEqual",
          "GreaterThan",
          "GreaterThan",
          "LessThanOrEqual",
          "GreaterThanOrEqual",
          "LessThan");

  private final SparkObject leaf;
  private final Mark mark;
  private final Storage storage;
  private final List<SparkObject> conditions;
  private final List<SparkObject> heeded;
  private final List<SparkObject> columns;
  private final List<SparkObject> terms;
  private final Optional<HiddenPartitions> hidden;

  /** Takes the conditions that are known when the query is planned. */
  FilteredRead(SparkObject leaf, Mark mark, List<SparkObject> conditions) {
    this.leaf = leaf;
    this.mark = mark;
    this.conditions = conditions;
    storage = Storage.of(leaf);
    heeded =
        Format.of(Tables.sourceOf(leaf))
            .map(format -> format.pruningConditions(leaf, conditions))
            .orElse(conditions);
    List<String> partitionNames = Storage.partitionColumnsOf(leaf);
    columns =
        leaf.list("output").stream()
            .filter(column -> partitionNames.contains(column.string("name")))
            .toList();
    terms = within(columns, heeded);
    hidden = HiddenPartitions.of(leaf);
  }

  /** The conditions on partition columns. */
  List<SparkObject> terms() {
    return terms;
  }

  boolean isPrunedInCatalog() {
    return !terms.isEmpty() && (storage == Storage.CATALOG_PARTITIONS || storage == Storage.HIVE);
  }

  /** Empty if the filter changes nothing. */
  Optional<Mark> mark() {
    DeclaredSize size = mark.declared();
    boolean ofResult = mark.is(Mark.Trait.OF_RESULT);
    Extent share =
        ofResult
            ? Extent.ALL
            : new PartitionShare(
                    size.table().isEmpty()
                        ? size.named(Tables.of(leaf).map(Table::name).orElse("the table"))
                        : size)
                .ofFilter(terms, hidden.isPresent() ? List.of() : columns, this::matcher)
                .times(skipped());
    Optional<LoggedReads> logs = ofResult ? Optional.empty() : logs();
    Extent expected = mark.data().times(share);
    Extent data = logs.map(reads -> reads.bytes(expected)).orElse(expected);
    if (!isPrunedInCatalog() && share.equals(Extent.ALL) && logs.isEmpty()) {
      return Optional.empty();
    }
    double rowShare =
        data.equals(expected) ? share.usual() : data.usual() / Math.max(1, mark.data().usual());
    Mark kept =
        new Mark(
                size,
                data,
                mark.planned(),
                storage.shrinksByFilters() ? rowShare : 1,
                mark.traits())
            .with(Mark.Trait.FILTERED);
    if (isPrunedInCatalog()) {
      return Optional.of(measured(kept));
    }
    if (!storage.shrinksByFilters()) {
      return Optional.of(kept);
    }
    Optional<Extent> loggedRows =
        logs.flatMap(
            reads ->
                PlannerKnowledge.rowsPlannedBy(leaf, size)
                    .map(rows -> reads.rows(rows.times(share))));
    if (loggedRows.isPresent()) {
      return Optional.of(kept.planning(loggedRows.get().times(PlannerKnowledge.widthOf(leaf))));
    }
    return Optional.of(
        kept.planning(
            unlessInCatalog(
                data.equals(expected)
                    ? mark.planned().times(share)
                    : PlannerKnowledge.ofTable(leaf, size, data).planned())));
  }

  /**
   * A Hive metastore notes the size of a Delta table that has files when it is registered. Spark
   * then takes that size, whatever Delta skips.
   */
  private Extent unlessInCatalog(Extent skipping) {
    DeclaredSize size = mark.declared();
    if (!leaf.is("LogicalRelation")
        || mark.is(Mark.Trait.OF_ROWS)
        || Tables.of(leaf).filter(table -> !table.identifier().isEmpty()).isEmpty()
        || size.logged().byRows()) {
      return skipping;
    }
    if (size.analyzed() != null) {
      return size.analyzed() && !mark.data().equals(Declarer.ASSUMED) ? mark.planned() : skipping;
    }
    return PlannerKnowledge.mayBeInMetastore(leaf, size)
        ? skipping.including(
            Math.min(skipping.least(), mark.planned().least()),
            mark.planned().most(),
            PlannerKnowledge.inMetastore(size))
        : skipping;
  }

  /** Pruning measures the partitions that it keeps, so the table need not have been analyzed. */
  private Mark measured(Mark kept) {
    DeclaredSize size = mark.declared();
    Mark measured =
        PlannerKnowledge.withUnseenColumns(
            leaf, PlannerKnowledge.uncounted(kept.planning(kept.data())));
    Optional<Boolean> known =
        storage == Storage.HIVE && size.isFromLogs()
            ? Optional.empty()
            : new PartitionShare(size).isMeasured(this::matcher);
    if (known.isPresent()) {
      return known.get() ? measured : kept;
    }
    return measured.planning(
        measured
            .planned()
            .including(
                measured.planned().least(),
                mark.planned().most(),
                new Size.Doubt(
                    "Spark takes all of "
                        + size.table()
                        + " if the Hive metastore has no size for one of the partitions that are read",
                    "a snapshot that lists those partitions, or "
                        + PartitionShare.assumeRemedy(size.table()))));
  }

  private Function<String, Kept> matcher() {
    return hidden.map(partitions -> partitions.matcher(terms)).orElseGet(this::byValues);
  }

  /**
   * A partition is kept whole if a derived filter shows that none of its rows can fail a condition.
   */
  private Function<String, Kept> byValues() {
    Function<String, Kept> keeps = PartitionShare.matcher(terms, columns);
    List<Function<String, Kept>> mayFail =
        onGeneratedColumns().stream()
            .map(condition -> PartitionShare.matcher(derivedFrom(opposite(condition)), columns))
            .toList();
    return folder -> {
      Kept kept = keeps.apply(folder);
      return kept == Kept.ALL && mayFail.stream().anyMatch(test -> test.apply(folder) != Kept.NONE)
          ? Kept.SOME
          : kept;
    };
  }

  /** The conditions from which the format derives some on partition columns. */
  private List<SparkObject> onGeneratedColumns() {
    return heeded.size() <= conditions.size()
        ? List.of()
        : Pruning.written(conditions).stream()
            .filter(condition -> !derivedFrom(condition).isEmpty())
            .toList();
  }

  private List<SparkObject> derivedFrom(SparkObject condition) {
    return Format.of(Tables.sourceOf(leaf))
        .orElseThrow()
        .derivedConditions(leaf, List.of(condition));
  }

  private static SparkObject opposite(SparkObject condition) {
    return Optional.ofNullable(OPPOSITES.get(condition.type()))
        .map(
            type ->
                SparkObject.create(
                    EXPRESSIONS + type, condition.get("left"), condition.get("right")))
        .orElseGet(() -> SparkObject.create("catalyst.expressions.Not", condition));
  }

  private Optional<LoggedReads> logs() {
    DeclaredSize size = mark.declared();
    if (size.logged().reads().isEmpty()) {
      return Optional.empty();
    }
    SparkObject source = Tables.sourceOf(leaf);
    boolean isIcebergs = IcebergScans.isIcebergs(source);
    String text =
        (storage == Storage.TABLE_FORMAT ? heeded : terms)
            .stream().map(SparkObject::toString).collect(joining(", "));
    FilterKey key =
        isIcebergs
            ? FilterKey.ofIceberg(IcebergFilters.describe(source, conditions))
            : FilterKey.ofCatalyst(
                text, List.of(leaf.get("schema").as(StructType.class).fieldNames()));
    return key.keepsAll()
        ? Optional.empty()
        : Optional.of(new LoggedReads(size, key, !isIcebergs || FilterKey.hasOnlyTrueDates(text)));
  }

  /**
   * A table format leaves out the files whose minima and maxima rule a filter out, before it
   * estimates.
   */
  private Extent skipped() {
    if (storage != Storage.TABLE_FORMAT || mark.is(Mark.Trait.OF_ROWS)) {
      return Extent.ALL;
    }
    // Within a partition by a transform it skips files too, which only a list accounts for.
    Set<Long> settled =
        Trees.ids(
            columns.stream()
                .filter(
                    column ->
                        !mark.declared().partitions().listed().isEmpty()
                            || hidden.map(partitions -> partitions.hasValueOf(column)).orElse(true))
                .toList());
    Set<Object> inList =
        mark.declared().partitions().listed().isEmpty()
            ? Set.of()
            : onGeneratedColumns().stream().map(SparkObject::value).collect(toSet());
    boolean skips =
        Pruning.written(heeded).stream()
            .anyMatch(
                term ->
                    !inList.contains(term.value())
                        && !settled.containsAll(Trees.ids(term.list("references")))
                        && SparkObject.module("execution.datasources.DataSourceStrategy")
                            .find("translateFilter", term, true)
                            .isPresent());
    return skips
        ? Extent.upTo(PartitionShare.LEAST, 1, PartitionShare.skipping(mark.declared().table()))
        : Extent.ALL;
  }

  /** The parts of the conditions that need only these columns, as Spark extracts them. */
  private static List<SparkObject> within(List<SparkObject> columns, List<SparkObject> conditions) {
    if (columns.isEmpty()) {
      return List.of();
    }
    SparkObject wanted =
        SparkObject.module("catalyst.expressions.AttributeSet").get("apply", columns);
    SparkObject predicates = SparkObject.module("execution.datasources.DataSourceUtils");
    return conditions.stream()
        .flatMap(term -> predicates.find("extractPredicatesWithinOutputSet", term, wanted).stream())
        .toList();
  }
}
