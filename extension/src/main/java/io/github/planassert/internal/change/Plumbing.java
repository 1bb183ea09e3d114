package io.github.planassert.internal.change;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Kind;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.plan.Shuffle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the sorts and exchanges that are there only because a step needs its rows arranged. */
final class Plumbing {
  private Plumbing() {}

  /** The step, and those that serve it; none for null. */
  static List<Step> with(@Nullable Step step) {
    if (step == null) {
      return List.of();
    }
    List<Step> found = new ArrayList<>(List.of(step));
    if (step.isJoin()
        || Set.of(Kind.AGGREGATE, Kind.WINDOW, Kind.SORT, Kind.LIMIT).contains(step.kind())) {
      step.inputs().forEach(input -> addBelow(step, input, found));
    }
    return found;
  }

  private static void addBelow(Step served, Step input, List<Step> found) {
    Step step = input;
    if (step.is(Kind.SORT)
        && !served.is(Kind.SORT)
        && !served.is(Kind.LIMIT)
        && !isByRange(step.children().get(0))) {
      found.add(step);
      step = step.children().get(0);
    }
    boolean serves =
        served.is(Kind.SORT)
            ? isByRange(step)
            : step.is(Kind.BROADCAST)
                || (step.is(Kind.SHUFFLE)
                    && served.get(Fact.LACKS).isEmpty()
                    && (served.is(Kind.LIMIT)
                        ? step.get(Fact.MANNER).contains(Shuffle.Partitioning.SINGLE)
                        : !isByRange(step)
                            && !step.get(Fact.MANNER).contains(Shuffle.Partitioning.ROUND_ROBIN)));
    if (serves) {
      found.add(step);
    }
  }

  private static boolean isByRange(Step step) {
    return step.get(Fact.MANNER).contains(Shuffle.Partitioning.RANGE);
  }
}
