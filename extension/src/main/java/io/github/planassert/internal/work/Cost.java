package io.github.planassert.internal.work;

/**
 * What tasks spend their time on. The weights are nanoseconds, fitted by {@code benchmarks/run
 * work}.
 */
public enum Cost {
  READ_BYTE(3),
  /** Of JSON, CSV or XML, which is parsed whole. */
  READ_TEXT_BYTE(18),
  SHUFFLE_ROW(97),
  SHUFFLE_BYTE(13),
  SORT_ROW(330),
  /** A row that a join or an aggregate looks up, or that a window takes in. */
  LOOKUP(24),
  /** A row or a group that is put into a hash table or a list. */
  ENTRY(450),
  /** A row that an explode or a grouping set makes, or two that a join with no key compares. */
  COPY(31),
  /** Of a UDF or a lambda. */
  CALL(68),
  /**
   * A text in JSON, CSV or XML that is read or written. A regular expression or a digest counts
   * half.
   */
  PARSE(1600),
  CACHE_BYTE(5.7),
  WRITE_ROW(94),
  /** Of a file, a broadcast, or a result that is handed on. */
  WRITE_BYTE(6.8);

  private final double weight;

  Cost(double weight) {
    this.weight = weight;
  }

  public double weight() {
    return weight;
  }
}
