package io.github.planassert.internal.spark.sizes;

/** How much of a listed partition a filter keeps. */
enum Kept {
  NONE,
  /** Its files are skipped one by one. */
  SOME,
  ALL,
  /** Its name does not say. */
  UNKNOWN;

  static Kept of(boolean kept) {
    return kept ? ALL : NONE;
  }
}
