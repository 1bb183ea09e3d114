package io.github.planassert.internal.spark.sizes;

/** A count that lies between two ends, of which the upper may be unknown. */
public record Span(long least, long most) {
  private static final long OPEN = Long.MAX_VALUE;

  public static Span exactly(long count) {
    return new Span(count, count);
  }

  public static Span atLeast(long count) {
    return new Span(count, OPEN);
  }

  public boolean isClosed() {
    return most != OPEN;
  }

  /** For two sightings of one thing. A lower bound counts only where it is past the other's end. */
  public Span and(Span other) {
    if (isClosed() && other.isClosed()) {
      return new Span(Math.min(least, other.least), Math.max(most, other.most));
    }
    Span open = isClosed() ? other : this;
    Span rest = isClosed() ? this : other;
    if (!rest.isClosed()) {
      return atLeast(Math.max(least, other.least));
    }
    return open.least > rest.most ? open : rest;
  }

  /** For a later sighting, which says better how small the thing is now. */
  public Span then(Span later) {
    return isClosed() && later.isClosed()
        ? new Span(later.least, Math.max(most, later.most))
        : later.isClosed() ? new Span(later.least, Math.max(least, later.most)) : and(later);
  }
}
