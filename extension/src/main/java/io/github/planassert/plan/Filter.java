package io.github.planassert.plan;

import java.util.List;

/**
 * A filter that reached a scan.
 *
 * @param inferred whether it is a not-null check that Spark added by itself, or one on a partition
 *     column, which keeps every real partition
 */
public record Filter(List<String> columns, boolean inferred, Shape shape) {
  /** Which values a filter keeps. */
  public enum Shape {
    ONE,
    LIST,
    AT_LEAST,
    AT_MOST,
    NOT_NULL,
    /** All but a few, as with {@code <>}. */
    ALL_BUT,
    OTHER
  }

  /** A filter of no particular shape. */
  public Filter(List<String> columns, boolean inferred) {
    this(columns, inferred, Shape.OTHER);
  }

  public Filter {
    columns = List.copyOf(columns);
  }
}
