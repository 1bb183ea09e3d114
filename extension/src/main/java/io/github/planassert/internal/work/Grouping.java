package io.github.planassert.internal.work;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Kind;
import io.github.planassert.internal.baseline.Step;
import java.util.Optional;

/** What an aggregate or a window makes of rows, and what that costs. */
final class Grouping {
  private Grouping() {}

  /** The shuffle before which each task thins its own rows for this step, if there is one. */
  static Optional<Step> shuffleCombinedFor(Step step) {
    boolean combines =
        step.is(Kind.AGGREGATE)
            ? step.get(Fact.LACKS).isEmpty()
            : step.is(Kind.WINDOW) && !step.get(Fact.KEEPS).isEmpty();
    return Optional.of(step)
        .filter(unused -> combines)
        .map(own -> own.children().get(0))
        .map(below -> below.is(Kind.SORT) ? below.children().get(0) : below)
        .filter(below -> below.is(Kind.SHUFFLE));
  }

  static Rows rows(Step step, Rows in, double groups) {
    if (step.is(Kind.WINDOW) && step.get(Fact.KEEPS).isEmpty()) {
      return in;
    }
    Rows rows = in.times(Math.min(1, groups / in.count()));
    if (step.keepsAll()) {
      return rows.withWidth(in.bytes() / rows.count());
    }
    return step.get(Fact.BY).isEmpty() ? rows.atMost(Assumptions.FEW_ROWS) : rows;
  }

  /** Before its shuffle, a window has to sort the rows itself. */
  static Work work(Step step, Rows in, Rows out, boolean beforeShuffle) {
    if (step.is(Kind.WINDOW)) {
      return beforeShuffle ? Work.of(Cost.SORT_ROW, in.count()) : Work.of(Cost.LOOKUP, out.count());
    }
    return Work.of(Cost.LOOKUP, step.get(Fact.BY).isEmpty() ? 0 : in.count())
        .and(Cost.ENTRY, step.keepsAll() ? in.count() : out.count());
  }
}
