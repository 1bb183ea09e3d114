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
 */
public record Size(BigInteger bytes, Set<Basis> bases, @Nullable String note) {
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
    UNKNOWN
  }

  public Size {
    bases = Set.copyOf(bases);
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
    String from =
        bases.stream()
            .sorted()
            .map(basis -> basis.name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .collect(joining(", "));
    return format(bytes)
        + " ("
        + (from.isEmpty() ? "computed" : from)
        + (note == null ? "" : "; " + note)
        + ")";
  }
}
