package io.github.planassert.internal.spark.sizes;

import io.github.planassert.plan.Size;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * A number of bytes, or a share of them, that may be known only as a range.
 *
 * @param usual the figure that Spark is given, and so the one that baselines and hazards go by
 * @param doubts why the ends differ
 */
public record Extent(double least, double usual, double most, List<Size.Doubt> doubts) {
  /** The size of a table for which Spark has none. */
  static final Extent UNKNOWN = exactly(Double.POSITIVE_INFINITY);

  static final Extent ALL = exactly(1);

  public Extent {
    doubts = least == most ? List.of() : doubts.stream().distinct().toList();
  }

  public static Extent exactly(double value) {
    return new Extent(value, value, value, List.of());
  }

  /** A range that goes by its upper end. */
  static Extent upTo(double least, double most, Size.Doubt doubt) {
    return new Extent(least, most, most, List.of(doubt));
  }

  public boolean isRange() {
    return least != most;
  }

  public boolean isKnown() {
    return Double.isFinite(usual);
  }

  Extent times(double factor) {
    return times(exactly(factor));
  }

  Extent times(Extent other) {
    return combine(other, (a, b) -> Double.isInfinite(a) ? a : a * b);
  }

  Extent plus(Extent other) {
    return combine(other, Double::sum);
  }

  /** The same usual figure, with ends that take in these too. */
  Extent including(double low, double high, Size.Doubt doubt) {
    return low >= least && high <= most
        ? this
        : new Extent(
            Math.min(least, low),
            usual,
            Math.max(most, high),
            Stream.concat(doubts.stream(), Stream.of(doubt)).toList());
  }

  /** With this lower end, and the other figures no less. */
  Extent from(double low) {
    return new Extent(low, Math.max(low, usual), Math.max(low, most), doubts);
  }

  /** With this usual figure, and ends that take it in. */
  Extent usually(double figure) {
    return new Extent(Math.min(least, figure), figure, Math.max(most, figure), doubts);
  }

  public Size toSize(Set<Size.Basis> bases, @Nullable String note) {
    return new Size(
        bytes(usual),
        bases,
        note,
        isRange() ? new Size.Range(bytes(least), bytes(most), doubts) : null);
  }

  static BigInteger bytes(double value) {
    return Double.isInfinite(value)
        ? BigInteger.valueOf(SQLConf.get().defaultSizeInBytes())
        : new BigDecimal(Math.rint(value)).toBigInteger();
  }

  private Extent combine(Extent other, DoubleBinaryOperator operator) {
    return new Extent(
        operator.applyAsDouble(least, other.least),
        operator.applyAsDouble(usual, other.usual),
        operator.applyAsDouble(most, other.most),
        Stream.concat(doubts.stream(), other.doubts.stream()).toList());
  }
}
