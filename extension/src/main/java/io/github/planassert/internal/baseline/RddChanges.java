package io.github.planassert.internal.baseline;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Compares the RDD steps of two plans. */
final class RddChanges {
  private RddChanges() {}

  static List<Change> between(List<Step> before, List<Step> after) {
    Pairing steps =
        Pairing.among(
            before,
            after,
            step ->
                step.is(Kind.RDD_SHUFFLE)
                    || (step.is(Kind.RDD)
                        && List.of("cache", "coalesce", "cartesian").contains(step.name())),
            List.of(
                Step::text,
                Step::toString,
                Step::name,
                step -> step.is(Kind.RDD_SHUFFLE) ? "" : step));
    List<Change> changes = new ArrayList<>();
    for (Step step : steps.added()) {
      changes.add(
          Change.at(
              step,
              isCache(step) ? Verdict.NEUTRAL : Verdict.REGRESSION,
              Topic.OPERATOR,
              "new " + describe(step)));
    }
    for (Step step : steps.gone()) {
      changes.add(
          isCache(step)
              ? Change.at(
                  after.get(0), Verdict.REGRESSION, Topic.QUERY, "an RDD is no longer cached")
              : Change.at(
                      step,
                      Verdict.IMPROVEMENT,
                      Topic.OPERATOR,
                      "the " + describe(step) + " is gone")
                  .gone());
    }
    for (Pairing.Pair pair : steps.pairs()) {
      Step was = pair.before();
      Step now = pair.after();
      Verdict combining = Verdict.of(was.get(Fact.KEEPS).size(), now.get(Fact.KEEPS).size());
      if (combining != Verdict.NEUTRAL || !was.name().equals(now.name())) {
        changes.add(
            Change.at(
                now,
                combining,
                Topic.OPERATOR,
                "the "
                    + describe(was)
                    + " became "
                    + now.name()
                    + (combining == Verdict.REGRESSION ? ", which shuffles every value" : "")));
      }
      if (!was.get(Fact.PARTITIONS).equals(now.get(Fact.PARTITIONS))) {
        changes.add(
            Change.at(
                now,
                OperatorChanges.verdictOnPartitions(was, now),
                Topic.OPERATOR,
                "the " + describe(now) + OperatorChanges.partitionsOf(was, now)));
      }
    }
    return changes;
  }

  private static boolean isCache(Step step) {
    return step.name().equals("cache");
  }

  private static String describe(Step step) {
    return "RDD " + (step.is(Kind.RDD_SHUFFLE) ? "shuffle " : "") + step.name();
  }
}
