package io.github.planassert.plan;

import java.util.List;

/**
 * Work that a plan does not show, so that nothing can be counted in it or ruled out of it.
 *
 * @param misleading whether even the joins and scans that the plan does show may be misread
 * @param rddShuffles the RDD operations that shuffle, if they are all that is hidden
 */
public record BlindSpot(
    String reason, String remedy, boolean misleading, List<String> rddShuffles) {
  public BlindSpot {
    rddShuffles = List.copyOf(rddShuffles);
  }

  /** Work of which nothing is known. */
  public BlindSpot(String reason, String remedy, boolean misleading) {
    this(reason, remedy, misleading, List.of());
  }

  /** Work that is missing from a plan which is otherwise right. */
  public BlindSpot(String reason, String remedy) {
    this(reason, remedy, false);
  }
}
