package io.github.planassert.plan;

/** Which rows a join keeps. */
public enum JoinType {
  INNER,
  CROSS,
  LEFT_OUTER,
  RIGHT_OUTER,
  FULL_OUTER,
  LEFT_SEMI,
  LEFT_ANTI,
  /** An {@code IN} or {@code EXISTS} subquery whose outcome is needed as a value. */
  EXISTENCE,
  /** A correlated scalar subquery without an aggregate; Spark 4.0 and later. */
  LEFT_SINGLE,
  OTHER;

  public String label() {
    return name().replace('_', ' ');
  }

  public boolean isInnerLike() {
    return this == INNER || this == CROSS;
  }

  /** Whether a broadcast hash join of this type can build the side. */
  public boolean canBroadcast(Side side) {
    return switch (this) {
      case INNER, CROSS -> true;
      case RIGHT_OUTER -> side == Side.LEFT;
      case LEFT_OUTER, LEFT_SEMI, LEFT_ANTI, EXISTENCE, LEFT_SINGLE -> side == Side.RIGHT;
      case FULL_OUTER, OTHER -> false;
    };
  }

  /** Whether a shuffled hash join of this type can build the side. */
  public boolean canHash(Side side) {
    return this == LEFT_OUTER || this == RIGHT_OUTER || this == FULL_OUTER || canBroadcast(side);
  }
}
