package io.github.planassert.plan;

/** A shape of plan that tends to be slow or to fail at production size. */
public enum Hazard {
  /** Every row is paired with every row, and neither side is a single row. */
  CARTESIAN_PRODUCT,
  /** Every row is compared with every broadcast row, and neither side is a single row. */
  NESTED_LOOP_JOIN,
  /** A hint that Spark dropped. */
  IGNORED_HINT,
  /** A broadcast forced past the threshold with no hint, or one past Spark's broadcast limit. */
  OVERSIZED_BROADCAST,
  /** A window with no partition key, or {@code coalesce(1)}, over unbounded input. */
  SINGLE_TASK,
  /** A filter on a scanned column that a cast, UDF or random term keeps from the scan. */
  BLOCKED_FILTER,
  /** A bucketed table that is shuffled on its own bucket key. */
  LOST_BUCKETING,
  /** A join planned with no size for a table. */
  UNKNOWN_SIZE
}
