package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.ReuseDiagnosis;
import io.github.planassert.internal.diagnosis.ShuffleDiagnosis;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Column;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Shared;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Subquery;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The checks on shuffles and their reuse. */
public final class ShuffleChecks {
  private ShuffleChecks() {}

  public static Verdict hasShuffles(Plan plan, int least, int most) {
    String expected =
        most == 0 ? "no shuffle" : (least == most ? "" : "at most ") + Words.count(most, "shuffle");
    List<Shuffle> found = plan.shuffles();
    Check check = Check.of(plan, expected, RestsOn.WORK.and(RestsOn.LAYOUT));
    return (plan.isOfRdds()
            ? check.apartFromRdds()
            : found.size() < least ? check.counting() : check)
        .decide(
            () -> {
              if (found.size() > most || found.size() < least) {
                throw Unmet.of(
                    plan,
                    expected,
                    "the plan has " + found.size(),
                    found,
                    found.size() > most
                        ? ShuffleDiagnosis.why(plan, found)
                        : ShuffleDiagnosis.whyFewer(plan));
              }
            });
  }

  public static Verdict shufflesOn(Plan plan, String[] columns) {
    Unmet.requireArguments("shufflesOn", columns);
    String expected = "a shuffle on " + String.join(", ", columns);
    return Check.of(plan, expected, RestsOn.CHOICES.and(RestsOn.LAYOUT))
        .provedByOneNode()
        .decide(() -> requireShuffleOn(plan, columns, expected));
  }

  private static void requireShuffleOn(Plan plan, String[] columns, String expected) {
    Predicate<Shuffle> matches =
        shuffle -> {
          List<Column> keys =
              shuffle.keys().stream().flatMap(key -> key.columns().stream()).toList();
          return Arrays.stream(columns).allMatch(name -> JoinSelection.hasColumn(plan, keys, name))
              && keys.stream()
                  .allMatch(
                      key ->
                          Arrays.stream(columns)
                              .anyMatch(name -> JoinSelection.hasColumn(plan, List.of(key), name)));
        };
    if (plan.nodes(Shuffle.class).stream().noneMatch(matches)) {
      throw Unmet.of(
          plan,
          expected,
          "no shuffle has exactly those keys",
          plan.shuffles(),
          ShuffleDiagnosis.why(plan, plan.shuffles())
              .withoutTries()
              .or(ShuffleDiagnosis.whyFewer(plan)));
    }
  }

  public static Verdict reusesExchange(Plan plan) {
    String expected = "a reused shuffle or broadcast";
    return Check.of(plan, expected, RestsOn.CHOICES.and(RestsOn.LAYOUT))
        .provedByOneNode()
        .decide(
            () -> {
              if (plan.nodes().stream()
                  .noneMatch(node -> plan.isReused(node) && !(node instanceof Subquery))) {
                throw Unmet.of(
                    plan,
                    expected,
                    "the plan has none",
                    plan.work(Shared.class),
                    ReuseDiagnosis.whyNoReuse(plan));
              }
            });
  }
}
