package io.github.planassert.internal.change;

import io.github.planassert.internal.change.Change.Nature;
import io.github.planassert.internal.work.Work;
import io.github.planassert.plan.Location;
import java.util.List;
import java.util.Optional;

/**
 * What one edit did to a job.
 *
 * @param changes the one that explains the others comes first
 * @param extra all the work that it adds, also at steps that did not change
 */
public record Cause(
    Verdict verdict, List<Change> changes, Optional<Location> location, Work extra) {
  public Change head() {
    return changes.get(0);
  }

  public List<Change> effects() {
    return changes.subList(1, changes.size());
  }

  boolean has(Nature nature) {
    return changes.stream().anyMatch(change -> change.nature() == nature);
  }

  Cause judged(Verdict other) {
    return new Cause(other, changes, location, extra);
  }

  Cause costing(Work other) {
    return new Cause(verdict, changes, location, other);
  }
}
