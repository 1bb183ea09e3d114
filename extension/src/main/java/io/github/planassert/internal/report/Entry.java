package io.github.planassert.internal.report;

import io.github.planassert.internal.baseline.Baseline;
import io.github.planassert.internal.baseline.Change;
import io.github.planassert.internal.baseline.Comparison;
import io.github.planassert.internal.baseline.Diffs;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.plan.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One baseline in the report.
 *
 * @param file its path, relative to the module where it lies inside it
 * @param problem why an {@link Status#INVALID} baseline cannot be read, or another remark on the
 *     file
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

    public boolean failed() {
      return this == CHANGED || this == MISSING || this == INVALID;
    }
  }

  /**
   * One change.
   *
   * @param why its reason, or empty
   * @param remedy for a hazard, its Try; otherwise empty
   * @param bytes how much declared data it concerns
   * @param consequences the other changes that it explains
   */
  public record Item(
      Change.Verdict verdict,
      String text,
      String why,
      String remedy,
      @Nullable Location location,
      long bytes,
      List<String> consequences) {
    /** For a hazard that a suite already has. */
    public static Item of(Finding finding) {
      Explanation explanation = finding.explanation().get();
      return new Item(
          Change.Verdict.NEUTRAL,
          finding.hazard() + " (" + finding.subject() + ")",
          String.join("; ", explanation.why()),
          String.join("; ", explanation.tries()),
          finding.location().orElse(null),
          (long) finding.bytes(),
          List.of());
    }

    /** The text, with its line. */
    public String located() {
      return text + (location == null ? "" : ", at " + location);
    }
  }

  public static Entry plain(String test, String file, Status status, String problem) {
    return new Entry(test, file, status, List.of(), problem, "", "");
  }

  /** The entry for two versions of a baseline; {@link Status#UNCHANGED} if they are the same. */
  public static Entry compared(
      String test, String file, Status status, Baseline before, Baseline after) {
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
        Diffs.of(before.text(), after.text()),
        Mermaid.draw(after.queries(), changes));
  }

  /** The same changes, under another status and with a remark. */
  public Entry as(Status other, String remark) {
    return new Entry(test, file, other, changes, remark, diff, picture);
  }

  long mostBytes() {
    return changes.stream().mapToLong(Item::bytes).max().orElse(0);
  }

  long count(Change.Verdict verdict) {
    return changes.stream().filter(change -> change.verdict() == verdict).count();
  }
}
