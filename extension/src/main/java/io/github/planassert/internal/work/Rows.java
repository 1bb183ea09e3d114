package io.github.planassert.internal.work;

/**
 * The rows that a step hands on.
 *
 * @param unfiltered how many there would be without filters, which bounds the values of a key
 * @param width the bytes of one
 * @param stored the bytes of the files behind them
 * @param assumed whether their number rests on a table that has no size
 */
public record Rows(double count, double unfiltered, double width, double stored, boolean assumed) {
  /** Keeps the product of many tables from overflowing. */
  private static final double MOST = 1e30;

  static final Rows ONE = new Rows(1, 1, Assumptions.COLUMN_WIDTH, 0, false);

  public Rows {
    count = Math.min(MOST, Math.max(1, count));
    unfiltered = Math.min(MOST, Math.max(count, unfiltered));
  }

  public double bytes() {
    return count * width;
  }

  /** Whether they are 1 GiB, or would be at the usual width. */
  public boolean isLarge() {
    return count * Math.max(width, Assumptions.ROW_WIDTH) >= 1L << 30;
  }

  Rows filtered(double share) {
    return new Rows(count * share, unfiltered, width, stored, assumed);
  }

  Rows times(double factor) {
    return new Rows(count * factor, unfiltered * factor, width, stored, assumed);
  }

  Rows withWidth(double bytes) {
    return new Rows(count, unfiltered, bytes, stored, assumed);
  }

  Rows atMost(double limit) {
    return new Rows(Math.min(count, limit), Math.min(unfiltered, limit), width, 0, false);
  }

  /** These and the others, as a union has them. */
  Rows plus(Rows other) {
    double all = count + other.count;
    return new Rows(
        all,
        unfiltered + other.unfiltered,
        (bytes() + other.bytes()) / all,
        stored + other.stored,
        assumed || other.assumed);
  }

  /** What a table with no size can put into a broadcast. */
  Rows asBroadcast() {
    return assumed ? atMost(Assumptions.LARGEST_BROADCAST / Math.max(1, width)) : this;
  }

  /** Parquet and ORC count their rows without reading any. */
  Work toRead() {
    return Work.of(Cost.READ_BYTE, width == 0 ? count : count * (width + Assumptions.ROW_HEADER));
  }

  Work toShuffle() {
    return Work.of(Cost.SHUFFLE_ROW, count).and(Cost.SHUFFLE_BYTE, bytes()).shuffling(bytes());
  }

  Work toWrite() {
    return Work.of(Cost.WRITE_ROW, count).and(Cost.WRITE_BYTE, bytes());
  }
}
