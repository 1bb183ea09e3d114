package io.github.planassert.internal.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.diagnosis.AbsenceDiagnosis;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.FixtureSizes;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.SizeDoubts;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The checks that count joins, or rule strategies out. */
public final class JoinChecks {
  private JoinChecks() {}

  public static Verdict doesNotUse(Plan plan, JoinStrategy[] strategies) {
    Unmet.requireArguments("doesNotUse", strategies);
    String expected =
        "no "
            + Arrays.stream(strategies).map(JoinStrategy::label).collect(joining(" or "))
            + " join";
    List<JoinStrategy> unwanted = List.of(strategies);
    // No size turns a join on equality keys into a nested loop, or the reverse.
    RestsOn strategiesInQuestion =
        unused ->
            plan.joins().stream()
                .filter(
                    join ->
                        unwanted.stream()
                            .anyMatch(
                                strategy ->
                                    strategy.needsEqualityKeys() == join.hasEqualityKeys()
                                        || join.type() == JoinType.LEFT_SINGLE))
                .flatMap(join -> FixtureSizes.inChoiceOf(plan, join).stream())
                .findFirst()
                .or(() -> SizeDoubts.inAny(plan, join -> SizeDoubts.inUseOf(join, unwanted)));
    return Check.of(plan, expected, strategiesInQuestion)
        .decide(
            () -> {
              List<Join> found =
                  plan.joins().stream().filter(join -> unwanted.contains(join.strategy())).toList();
              if (!found.isEmpty()) {
                throw Unmet.of(
                    plan,
                    expected,
                    "the plan has "
                        + found.size()
                        + ": "
                        + Words.list(found.stream().map(Join::name).toList(), 4),
                    found,
                    Explanation.ofEach(
                        found,
                        join ->
                            join.strategy().broadcasts()
                                ? new JoinDiagnosis(plan, join).whyBroadcast()
                                : new JoinDiagnosis(plan, join).whyChosen()));
              }
            });
  }

  public static Verdict hasJoinCount(Plan plan, @Nullable JoinStrategy strategy, int count) {
    String expected = Words.count(count, strategy == null ? "join" : strategy.label() + " join");
    // Whatever the strategies, the joins are the same ones, unless reuse can merge some.
    boolean repeats =
        plan.nodes(Join.class).stream().map(Join::tables).distinct().count()
            < plan.nodes(Join.class).size();
    return Check.of(
            plan,
            expected,
            repeats ? RestsOn.CHOICES : strategy != null ? RestsOn.STRATEGIES : RestsOn.NO_SIZE)
        .counting()
        .decide(() -> requireJoins(plan, strategy, count, expected));
  }

  private static void requireJoins(
      Plan plan, @Nullable JoinStrategy strategy, int count, String expected) {
    List<Join> found =
        plan.joins().stream()
            .filter(join -> strategy == null || join.strategy() == strategy)
            .toList();
    if (found.size() != count) {
      List<Join> others =
          plan.joins().stream()
              .filter(join -> strategy != null && join.strategy() != strategy)
              .toList();
      Explanation why =
          found.size() > count
              ? Explanation.because(
                      "the joins are "
                          + Words.list(
                              found.stream()
                                  .map(join -> join.name() + " (" + join.type().label() + ")")
                                  .toList()))
                  .and(subqueriesAreJoins(found))
                  .and(
                      Explanation.ofEach(
                          strategy == null ? List.<Join>of() : found,
                          join -> new JoinDiagnosis(plan, join).whyChosen()))
              : Explanation.ofEach(
                      others,
                      join -> new JoinDiagnosis(plan, join).whyNot(requireNonNull(strategy)))
                  .and(AbsenceDiagnosis.whyFewer(plan))
                  .or(AbsenceDiagnosis.whyNoJoin(plan));
      throw Unmet.of(
          plan,
          expected,
          "the plan has " + found.size(),
          found.size() > count || others.isEmpty() ? found : others,
          why);
    }
  }

  private static Explanation subqueriesAreJoins(List<Join> joins) {
    boolean any =
        joins.stream()
            .anyMatch(
                join ->
                    Set.of(JoinType.LEFT_SEMI, JoinType.LEFT_ANTI, JoinType.EXISTENCE)
                        .contains(join.type()));
    return any
        ? Explanation.because("IN, EXISTS, INTERSECT and EXCEPT run as joins too")
        : Explanation.NONE;
  }
}
