package io.github.planassert.internal.change;

import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.change.Change.Topic;
import io.github.planassert.internal.work.Estimate;
import io.github.planassert.internal.work.Figures;
import io.github.planassert.internal.work.Work;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two versions of a job, priced by the same figures. */
record Prices(Figures figures, Estimate before, Estimate after) {
  /** A change with the work of its own step. */
  Change priced(Topic topic, String what, @Nullable Step was, @Nullable Step now) {
    return priced(
        Change.of(topic, what, was, now),
        Stream.ofNullable(was).toList(),
        Stream.ofNullable(now).toList());
  }

  /** The change, with the work of some steps in the place of that of others. */
  Change priced(Change change, List<Step> were, List<Step> are) {
    Work extra =
        are.stream()
            .map(after::workOf)
            .reduce(Work.NONE, Work::plus)
            .minus(were.stream().map(before::workOf).reduce(Work.NONE, Work::plus));
    boolean isLoneLeaf =
        (change.before() == null || change.after() == null) && change.step().inputs().isEmpty();
    return change.costing(
        extra,
        isLoneLeaf
            ? (change.after() == null ? -1 : 1)
            : gain(after, change.after()) - gain(before, change.before()));
  }

  private static double gain(Estimate estimate, @Nullable Step step) {
    return step == null
        ? 0
        : Math.log(
            (1 + estimate.rowsOf(step).bytes())
                / (step.inputs().isEmpty() ? 1 : 1 + estimate.rowsInto(step).bytes()));
  }
}
