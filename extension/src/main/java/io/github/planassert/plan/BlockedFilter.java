package io.github.planassert.plan;

import java.util.List;

/**
 * A filter on scanned columns that did not reach the scan.
 *
 * @param culprit the name of the cast, function or operator in the way
 */
public record BlockedFilter(String text, List<String> columns, Cause cause, String culprit) {
  /** The {@link #culprit()} of a filter on a timestamp that Parquet stores without statistics. */
  public static final String INT96 = "INT96";

  /** What keeps a filter from a scan. */
  public enum Cause {
    /** Nothing about the filter: the source does not take it. */
    SOURCE,
    /** Spark offers it to the file format, which has no use for it. */
    FORMAT,
    CAST,
    UDF,
    /** A random or otherwise nondeterministic term in or below the filter. */
    RANDOM,
    FUNCTION,
    /** It compares columns with each other. */
    TWO_COLUMNS,
    /** A typed lambda, whose code Spark cannot read. */
    LAMBDA,
    /** An operator below the filter, such as a limit, that a filter cannot pass. */
    OPERATOR
  }

  public BlockedFilter {
    columns = List.copyOf(columns);
  }
}
