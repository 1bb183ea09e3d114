package io.github.planassert.plan;

/** A join strategy hint. The order is Spark's: of two usable hints, the earlier wins. */
public enum JoinHint {
  BROADCAST,
  MERGE,
  SHUFFLE_HASH,
  SHUFFLE_REPLICATE_NL;

  /**
   * Whether a join is what this hint asks for.
   *
   * @param built whether the join builds the side that carries the hint
   */
  public boolean isMetBy(JoinStrategy strategy, boolean built) {
    return switch (this) {
      case BROADCAST -> strategy.broadcasts() && built;
      case MERGE -> strategy == JoinStrategy.SORT_MERGE;
      case SHUFFLE_HASH -> strategy == JoinStrategy.SHUFFLED_HASH && built;
      case SHUFFLE_REPLICATE_NL -> strategy == JoinStrategy.CARTESIAN_PRODUCT;
    };
  }
}
