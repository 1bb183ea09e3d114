package io.github.planassert.internal.spark.sizes;

import io.github.planassert.plan.Size;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What event logs showed of a table.
 *
 * @param whole without the figures that the file states itself
 * @param broadcast whether any run broadcast it
 * @param byJoins the size that production's planner had, divided by the width of a row, if no hint
 *     chose the strategy of a join
 * @param byRows whether its format gives Spark rows times width, and not its bytes
 * @param reads by the {@link FilterKey#shape} of their filter, then by its {@link FilterKey#values}
 */
public record Logged(
    Amount whole,
    boolean broadcast,
    @Nullable Span byJoins,
    boolean byRows,
    Map<String, Map<String, Amount>> reads) {

  /** No log has shown it. */
  public static final Logged NOTHING = new Logged(Amount.NONE, false, null, false, Map.of());

  private static final double BYTES_PER_ROW = 20;

  /**
   * How much one scan read.
   *
   * @param partitions 0 if that is not known
   */
  public record Amount(@Nullable Span size, @Nullable Span rows, long partitions) {
    /** Nothing is known. */
    public static final Amount NONE = new Amount(null, null, 0);

    public Amount merge(Amount other, BinaryOperator<Span> how) {
      return new Amount(
          merge(size, other.size, how),
          merge(rows, other.rows, how),
          Math.max(partitions, other.partitions));
    }

    /** What this says of anything that contains it. */
    public Amount asLowerBound() {
      return new Amount(
          size == null ? null : Span.atLeast(size.least()),
          rows == null ? null : Span.atLeast(rows.least()),
          0);
    }

    private static @Nullable Span merge(
        @Nullable Span one, @Nullable Span other, BinaryOperator<Span> how) {
      return one == null ? other : other == null ? one : how.apply(one, other);
    }
  }

  /** The figure that Spark is given for a size: that of a large table, if it has no upper end. */
  public static long usual(Span bytes) {
    return bytes.isClosed()
        ? bytes.most()
        : Math.round(
            Math.max(Declarer.ASSUMED.usual(), Math.min(1L << 60, 10.0 * (double) bytes.least())));
  }

  /** The bytes or rows of the whole table. */
  static Extent extentOf(Span whole, String table) {
    return whole.isClosed()
        ? Extent.upTo((double) whole.least(), (double) whole.most(), differing(table))
        : new Extent(
            (double) whole.least(),
            (double) usual(whole),
            Double.POSITIVE_INFINITY,
            List.of(
                new Size.Doubt(
                    "no run in the event logs shows how large all of " + table + " is",
                    remedy(table)),
                Size.Doubt.UNDECLARED));
  }

  /** Where the rows have no upper end, the bytes still suggest their number. */
  Extent rowsOf(Span rows, String table) {
    Extent range = extentOf(rows, table);
    Span bytes = whole.size();
    return rows.isClosed() || bytes == null
        ? range
        : range.usually(
            Math.max(
                range.least(),
                (double) usual(bytes) / Math.max(1, bytesPerRow().orElse(BYTES_PER_ROW))));
  }

  static Size.Doubt differing(String table) {
    return new Size.Doubt(
        "the event logs give only a range for what is read of " + table, remedy(table));
  }

  Stream<Amount> amounts() {
    return Stream.concat(
        Stream.of(whole), reads.values().stream().flatMap(shape -> shape.values().stream()));
  }

  /** The least that any scan found a row to take; empty if none counted both. */
  OptionalDouble bytesPerRow() {
    return amounts()
        .flatMapToDouble(
            amount ->
                amount.size != null
                        && amount.size.isClosed()
                        && amount.rows != null
                        && amount.rows.least() > 0
                    ? DoubleStream.of((double) amount.size.most() / (double) amount.rows.least())
                    : DoubleStream.empty())
        .min();
  }

  private static String remedy(String table) {
    return "a snapshot, or a \"size\" of your own for " + table + " in the sizes file";
  }
}
