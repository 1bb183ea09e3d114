package io.github.planassert.plan;

/**
 * Work that a plan does not show, so that nothing can be counted in it or ruled out of it.
 *
 * @param misleading whether even the joins and scans that the plan does show may be misread
 */
public record BlindSpot(String reason, String remedy, boolean misleading) {
  /** Work that is missing from a plan which is otherwise right. */
  public BlindSpot(String reason, String remedy) {
    this(reason, remedy, false);
  }
}
