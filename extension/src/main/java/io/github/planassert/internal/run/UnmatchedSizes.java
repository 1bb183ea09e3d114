package io.github.planassert.internal.run;

import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import io.github.planassert.internal.text.Words;
import java.util.List;

/**
 * Fails a method whose {@code @TableSize} matched nothing, since a typo there leaves the class's
 * size in force.
 */
public final class UnmatchedSizes {
  private final DeclaredSizes sizes;
  private boolean ran;
  private boolean smooth = true;

  public UnmatchedSizes(DeclaredSizes sizes) {
    this.sizes = sizes;
  }

  /**
   * Takes note of one run of the method. One that failed, or had a check fail, says nothing about
   * the sizes.
   */
  public synchronized void noteRun(boolean wentWell) {
    ran = true;
    smooth &= wentWell;
  }

  /** Called as the method ends: for a parameterized one, after its last run. */
  public synchronized void refuse() {
    List<String> names = ran && smooth ? sizes.unmatched() : List.of();
    ran = false;
    if (!names.isEmpty()) {
      throw new AssertionError(
          "@TableSize on this method names "
              + Words.list(names)
              + ", but no query of the test reads a table, view or alias of that name, so the size had no effect. Correct the name, or remove the annotation.");
    }
  }
}
