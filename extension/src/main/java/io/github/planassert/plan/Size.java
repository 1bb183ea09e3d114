package io.github.planassert.plan;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A size as the planner sees it.
 *
 * @param bytes can exceed a {@code long}: the estimate for a join multiplies those of its sides
 * @param bases where the figure comes from
 * @param note how it was scaled or what overrode it, or null
 * @param range where production's figure lies, or null if it is this one
 */
public record Size(
    BigInteger bytes, Set<Basis> bases, @Nullable String note, @Nullable Range range) {
  /** Something about production that the test does not say, and the line that would say it. */
  public record Doubt(String reason, String remedy) {
    /** On the size that the guard gives a table with no declaration. */
    public static final Doubt UNDECLARED =
        new Doubt("no size is declared for it", "an entry in the file that planassert.sizes names");
  }

  /** The ends of a size that is not known exactly. */
  public record Range(BigInteger least, BigInteger most, List<Doubt> doubts) {
    public Range {
      doubts = List.copyOf(doubts);
    }
  }

  /** The size of something that Spark has no figure for. */
  public static final Size UNKNOWN =
      new Size(BigInteger.valueOf(Long.MAX_VALUE), Set.of(Basis.UNKNOWN), null);

  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  /** Where a size comes from. */
  public enum Basis {
    DECLARED,
    FILES,
    CATALOG_STATISTICS,
    /** Counted from rows in memory, a filled cache or a finished shuffle. */
    MEASURED,
    UNKNOWN,
    /** Rows that the query's own SQL spells out, which are the same in production. */
    LITERAL
  }

  public Size {
    bases = Set.copyOf(bases);
  }

  /** A size that is known exactly. */
  public Size(BigInteger bytes, Set<Basis> bases, @Nullable String note) {
    this(bytes, bases, note, null);
  }

  /** Whether it rests on a table that the guard takes to be large, for want of a size. */
  public boolean isAssumed() {
    return range != null && range.doubts().contains(Doubt.UNDECLARED);
  }

  /** The lower end of the range, as a size of its own. */
  public Size least() {
    return range == null ? this : new Size(range.least(), bases, note);
  }

  /** The upper end of the range, as a size of its own. */
  public Size most() {
    return range == null ? this : new Size(range.most(), bases, note);
  }

  public boolean isKnown() {
    return !bases.contains(Basis.UNKNOWN);
  }

  /** Spark's test for a broadcast: a negative limit admits nothing. */
  public boolean isAtMost(long limit) {
    return bytes.compareTo(BigInteger.valueOf(limit)) <= 0;
  }

  /** A number of bytes in binary units, such as {@code 40.0 KiB}. */
  public static String format(Number bytes) {
    double value = bytes.doubleValue();
    for (String unit : UNITS) {
      if (value < 1024) {
        long tenths = Math.round(value * 10);
        return (unit.equals("B") ? Math.round(value) + " " : tenths / 10 + "." + tenths % 10 + " ")
            + unit;
      }
      value /= 1024;
    }
    return "over 1024 EiB";
  }

  /** Such as {@code 2.0 TiB (declared)}. */
  @Override
  public String toString() {
    if (!isKnown()) {
      return "size unknown";
    }
    if (isAssumed()) {
      return format(bytes) + " (assumed, for want of a size)";
    }
    String from =
        bases.stream()
            .sorted()
            .map(basis -> basis.name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .collect(joining(", "));
    return (range == null
            ? format(bytes)
            : format(range.least())
                + (range.most().bitLength() > 62 ? " or more" : " to " + format(range.most())))
        + " ("
        + (from.isEmpty() ? "computed" : from)
        + (note == null ? "" : "; " + note)
        + ")";
  }
}
