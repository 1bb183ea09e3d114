package io.github.planassert.plan;

/** How Spark runs a join. */
public enum JoinStrategy {
  BROADCAST_HASH("broadcast hash"),
  SORT_MERGE("sort-merge"),
  SHUFFLED_HASH("shuffled hash"),
  BROADCAST_NESTED_LOOP("broadcast nested loop"),
  CARTESIAN_PRODUCT("cartesian product"),
  /** Any other, such as a join of two streams or one that an extension plans. */
  OTHER("other");

  private final String label;

  JoinStrategy(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public boolean broadcasts() {
    return this == BROADCAST_HASH || this == BROADCAST_NESTED_LOOP;
  }

  public boolean needsEqualityKeys() {
    return this == BROADCAST_HASH || this == SORT_MERGE || this == SHUFFLED_HASH;
  }
}
