package io.github.planassert.internal.work;

/** What the estimate goes by where no size says better. The manual lists them. */
final class Assumptions {
  /** Of a table with no size. */
  static final double TABLE_BYTES = 100.0 * (1L << 30);

  /** Of a table whose columns are not known. */
  static final double ROW_WIDTH = 100;

  static final double COLUMN_WIDTH = 12;

  /** In a column that a filter compares with values. */
  static final double DISTINCT_VALUES = 10;

  static final double VALUES_IN_A_LIST = 3;

  /** The share that a range with two ends keeps, and dynamic pruning too. */
  static final double CLOSED_RANGE = 0.1;

  /** The share of partitions that a range with one end keeps. */
  static final double OPEN_RANGE = 0.5;

  /** The groups for each row of an aggregate by one key. Each further key doubles them. */
  static final double GROUPS = 0.01;

  /** The share of its rows that a deduplication keeps. */
  static final double UNIQUE = 0.9;

  /** The rows that an explode makes of one, and the copies for grouping sets. */
  static final double ELEMENTS = 4;

  /**
   * The rows that a limit keeps, and that a join with no key pairs with each row of a table that
   * has no size.
   */
  static final double FEW_ROWS = 1000;

  /** What a row adds to the bytes of its columns, as it is read. */
  static final double ROW_HEADER = 8;

  /** What one task reads, and so can aggregate before a shuffle. */
  static final double TASK_BYTES = 128 << 20;

  /**
   * Spark fails a larger broadcast by default, so a table with no size cannot put more into one.
   */
  static final double LARGEST_BROADCAST = 1L << 30;

  private Assumptions() {}
}
