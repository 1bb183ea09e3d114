package io.github.planassert.internal.report;

import io.github.planassert.internal.baseline.BaselineFormat;
import io.github.planassert.internal.baseline.Change;
import io.github.planassert.internal.baseline.Comparison;
import io.github.planassert.internal.baseline.Step;
import java.util.List;

/**
 * One baseline in the report.
 *
 * @param file its path, relative to the module where it lies inside it
 * @param problem why an {@link Status#INVALID} baseline cannot be read; otherwise empty
 * @param picture the Mermaid source of the plan, or empty
 */
public record Entry(
    String test,
    String file,
    Status status,
    List<Item> changes,
    String problem,
    String diff,
    String picture) {
  /** How a baseline stands. */
  public enum Status {
    /** The plan differs from the baseline, and the test failed. */
    CHANGED,
    MISSING,
    INVALID,
    /** The baseline was changed, by this run or by the branch. */
    ACCEPTED,
    /** The baseline is new, in this run or on the branch. */
    ADDED,
    /** The branch deleted the baseline. */
    REMOVED,
    UNCHANGED;

    boolean failed() {
      return this == CHANGED || this == MISSING || this == INVALID;
    }
  }

  /** One change, with its reason if that is known. */
  public record Item(Change.Verdict verdict, String text, String why) {}

  public static Entry plain(String test, String file, Status status, String problem) {
    return new Entry(test, file, status, List.of(), problem, "", "");
  }

  /** The entry for two versions of a baseline; {@link Status#UNCHANGED} if they are the same. */
  public static Entry compared(
      String test, String file, Status status, List<Step> before, List<Step> after) {
    List<Change> changes = Comparison.of(before, after);
    if (changes.isEmpty()) {
      return plain(test, file, Status.UNCHANGED, "");
    }
    return new Entry(
        test,
        file,
        status,
        ChangeReasons.explain(changes),
        "",
        Comparison.diff(BaselineFormat.print(before), BaselineFormat.print(after)),
        Mermaid.draw(after, changes));
  }

  long count(Change.Verdict verdict) {
    return changes.stream().filter(change -> change.verdict() == verdict).count();
  }
}
