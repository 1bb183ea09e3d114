package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Size;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * The share of a declared table that a choice of partitions keeps. The fixture's own partitions
 * play no part.
 */
final class PartitionShare {
  /** The least that a filter is taken to keep of a table of which nothing more is known. */
  static final double LEAST = 1e-4;

  private final DeclaredSize size;
  private final Partitions partitions;

  PartitionShare(DeclaredSize size) {
    this.size = size;
    this.partitions = size.partitions();
  }

  /**
   * For a filter.
   *
   * @param terms its conditions on partition columns
   * @param columns those that give a partition its values; an empty list if transforms do
   */
  Extent ofFilter(
      List<SparkObject> terms,
      List<SparkObject> columns,
      Supplier<Function<String, Kept>> matcher) {
    if (terms.isEmpty() || (partitions.listed().isEmpty() && Pruning.written(terms).isEmpty())) {
      return Extent.ALL;
    }
    double named =
        columns.stream()
            .mapToDouble(
                column ->
                    terms.stream()
                        .mapToDouble(term -> valuesAllowed(term, column))
                        .min()
                        .orElseThrow())
            .reduce((a, b) -> a * b)
            .orElse(Double.POSITIVE_INFINITY);
    return keeping(partitions.listed().isEmpty() ? folder -> Kept.UNKNOWN : matcher.get(), named);
  }

  /** Whether a Hive metastore has a size for every partition that is kept; empty if it may have. */
  Optional<Boolean> isMeasured(Supplier<Function<String, Kept>> matcher) {
    if (partitions.unmeasured().isEmpty()) {
      return Optional.of(true);
    }
    Function<String, Kept> keeps = matcher.get();
    if (partitions.unmeasured().stream().map(keeps).anyMatch(Kept.ALL::equals)) {
      return Optional.of(false);
    }
    return partitions.listed().keySet().stream().map(keeps).anyMatch(Kept.ALL::equals)
            && !partitions.unmeasured().contains(Partitions.SOME)
        ? Optional.of(true)
        : Optional.empty();
  }

  /**
   * For a read of partition folders.
   *
   * @param folders such as {@code day=1}
   * @param whole whether each is exactly one partition
   */
  Extent ofFolders(Set<String> folders, boolean whole) {
    return keeping(
        listed -> whole ? Kept.of(folders.contains(listed)) : Kept.UNKNOWN,
        whole ? folders.size() : Double.POSITIVE_INFINITY);
  }

  static Size.Doubt skipping(String table) {
    return new Size.Doubt(
        "the format of "
            + table
            + " skips files by a filter on their data, and nothing says how many",
        assumeRemedy(table));
  }

  static String assumeRemedy(String table) {
    return "Sizes.assume(dataset, \"...\") on the filtered Dataset of " + table;
  }

  /**
   * The share.
   *
   * @param keeps for the folder of a listed partition
   * @param named how many partitions are asked for by their values; infinite for a range
   */
  private Extent keeping(Function<String, Kept> keeps, double named) {
    String table = size.table();
    LongSummaryStatistics all =
        partitions.listed().values().stream().mapToLong(Long::longValue).summaryStatistics();
    if (all.getSum() > 0) {
      LongSummaryStatistics kept = new LongSummaryStatistics();
      long keptWhole = 0;
      for (Map.Entry<String, Long> partition : partitions.listed().entrySet()) {
        Kept verdict = keeps.apply(partition.getKey());
        if (verdict == Kept.UNKNOWN) {
          return Extent.upTo(
              0,
              1,
              new Size.Doubt(
                  "the partitions listed for " + table + " do not say what this read keeps",
                  assumeRemedy(table)));
        }
        if (verdict != Kept.NONE) {
          kept.accept(partition.getValue());
          keptWhole += verdict == Kept.ALL ? partition.getValue() : 0;
        }
      }
      // Spark measures the partitions that it keeps, even if the table's statistics are stale.
      double total = (double) Math.max(1, size.bytes());
      return kept.getCount() > 0
          ? Extent.upTo(keptWhole / total, kept.getSum() / total, skipping(table))
          : Extent.upTo(
              all.getMin() / total,
              Math.min((double) all.getSum(), named * (double) all.getMax()) / total,
              new Size.Doubt(
                  "the filter keeps none of the partitions that are listed for "
                      + table
                      + ", so they may be like any of those",
                  "a newer snapshot, or " + assumeRemedy(table)));
    }
    if (partitions.count() > 0) {
      return Double.isFinite(named)
          ? Extent.exactly(Math.min(1, named / partitions.count()))
          : Extent.upTo(
              1.0 / partitions.count(),
              1,
              new Size.Doubt(
                  "the filter keeps anything from one to all of the partitions of " + table,
                  "a snapshot, or " + assumeRemedy(table)));
    }
    return Extent.upTo(
        LEAST,
        1,
        new Size.Doubt(
            "nothing says how much of " + table + " is in the partitions that are read",
            (Double.isFinite(named)
                    ? "partitions = ... in the size of " + table + " if they are equally large, "
                    : "")
                + "a snapshot, or "
                + assumeRemedy(table)));
  }

  /** How many values the term leaves the column; infinite unless it names them. */
  private static double valuesAllowed(SparkObject term, SparkObject column) {
    Predicate<SparkObject> isColumn =
        operand -> operand.is("Attribute") && Trees.id(operand) == Trees.id(column);
    if (term.is("Or")) {
      return valuesAllowed(term.get("left"), column) + valuesAllowed(term.get("right"), column);
    }
    List<SparkObject> operands = Trees.children(term);
    if (term.is("InSet") && isColumn.test(operands.get(0))) {
      return term.list("hset").size();
    }
    boolean namesValues =
        term.isAny("EqualTo", "EqualNullSafe", "In")
            && operands.stream().filter(isColumn).count() == 1
            && operands.stream()
                .allMatch(operand -> isColumn.test(operand) || operand.flag("foldable"));
    return namesValues ? operands.size() - 1 : Double.POSITIVE_INFINITY;
  }

  /** Lets Spark evaluate the terms on the values in a folder's name. */
  static Function<String, Kept> matcher(List<SparkObject> terms, List<SparkObject> columns) {
    SparkObject schema =
        SparkObject.module("catalyst.expressions.package").get("AttributeSeq", columns);
    List<Expression> bound =
        terms.stream()
            .map(
                term ->
                    SparkObject.module("catalyst.expressions.BindReferences")
                        .get("bindReference", term, schema)
                        .as(Expression.class))
            .toList();
    List<Expression> casts =
        columns.stream()
            .map(
                column ->
                    PartitionFolders.cast(
                        0, DataTypes.StringType, column.get("dataType").as(DataType.class)))
            .toList();
    List<String> names = columns.stream().map(column -> column.string("name")).toList();
    return folder -> {
      Map<String, Optional<String>> values = PartitionFolders.parse(folder);
      Object[] row = new Object[names.size()];
      for (int i = 0; i < row.length; i++) {
        Optional<String> value = values.get(names.get(i));
        if (value == null) {
          return Kept.UNKNOWN;
        }
        row[i] = PartitionFolders.value(casts.get(i), value);
      }
      InternalRow typed = new GenericInternalRow(row);
      return Kept.of(bound.stream().allMatch(term -> Objects.equals(term.eval(typed), true)));
    };
  }
}
