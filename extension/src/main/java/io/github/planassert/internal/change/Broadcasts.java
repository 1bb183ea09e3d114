package io.github.planassert.internal.change;

import io.github.planassert.internal.baseline.Baseline;
import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.work.Rows;
import io.github.planassert.plan.Join;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the broadcasts that a change forces on a table of unknown size. */
final class Broadcasts {
  private final Prices prices;
  private final Set<String> accepted = new HashSet<>();
  private final Set<String> earlierTables;
  private final boolean acceptedOneIsGone;

  Broadcasts(Baseline before, Baseline after, Prices prices) {
    this.prices = prices;
    before.steps().stream()
        .filter(Broadcasts::isForced)
        .forEach(join -> accepted.addAll(JoinChanges.built(join)));
    earlierTables = before.tables();
    Set<String> tables = after.tables();
    acceptedOneIsGone =
        accepted.stream()
            .anyMatch(table -> !tables.contains(table) && !prices.figures().hasSize(table));
  }

  /**
   * A table that takes the place of one whose broadcast was accepted may be that one, under a new
   * name.
   */
  boolean isUnproven(Step join) {
    if (!isForced(join)) {
      return false;
    }
    Rows built = prices.after().rowsOf(prices.after().builtBy(join));
    return built.assumed()
        && unsized(join).stream()
            .anyMatch(
                table ->
                    !accepted.contains(table)
                        && (earlierTables.contains(table) || !acceptedOneIsGone));
  }

  private List<String> unsized(Step join) {
    return JoinChanges.built(join).stream()
        .filter(table -> !prices.figures().hasSize(table))
        .toList();
  }

  private static boolean isForced(Step step) {
    return step.one(Fact.BECAUSE).filter(decider -> decider != Join.Decider.SIZE).isPresent();
  }
}
