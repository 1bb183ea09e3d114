package io.github.planassert;

import io.github.planassert.internal.check.Check;
import io.github.planassert.internal.check.JoinSelection;
import io.github.planassert.internal.check.RestsOn;
import io.github.planassert.internal.check.TableArgument;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.FixtureSizes;
import io.github.planassert.internal.diagnosis.Headroom;
import io.github.planassert.internal.diagnosis.HintDiagnosis;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.internal.diagnosis.ShuffleDiagnosis;
import io.github.planassert.internal.diagnosis.SizeDoubts;
import io.github.planassert.internal.diagnosis.SkewDiagnosis;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Column;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Join.Decider;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Side;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.Dataset;
import org.assertj.core.annotation.CheckReturnValue;
import org.jspecify.annotations.Nullable;

/** Assertions that must hold for each of the selected joins. */
public final class JoinAssert extends AbstractPlanAssert<JoinAssert, List<Join>> {
  private final PlanAssert parent;
  private final boolean selectedByStrategy;

  JoinAssert(@Nullable List<Join> joins, PlanAssert parent, boolean selectedByStrategy) {
    super(joins, JoinAssert.class, parent.collector());
    this.parent = parent;
    this.selectedByStrategy = selectedByStrategy;
  }

  /** Verifies that the left side is the one held in memory. */
  public JoinAssert buildsLeft() {
    return builds(Side.LEFT);
  }

  /**
   * Verifies that the right side is the one held in memory.
   *
   * <pre>{@code
   * assertThatPlan(orders.join(broadcast(countries), "code")).joinOn("code").buildsRight(); // passes
   * assertThatPlan(broadcast(countries).join(orders, "code")).joinOn("code").buildsRight(); // fails
   * }</pre>
   */
  public JoinAssert buildsRight() {
    return builds(Side.RIGHT);
  }

  /** Verifies that the table's rows are on the side held in memory. */
  public JoinAssert builds(String table) {
    return buildsTable(table);
  }

  /** Like {@link #builds(String)}, with the input Dataset. */
  public JoinAssert builds(Dataset<?> table) {
    return buildsTable(table);
  }

  /** Verifies the strategy. */
  public JoinAssert uses(JoinStrategy strategy) {
    return each(
        "be " + JoinSelection.article(strategy),
        join -> plan -> SizeDoubts.inStrategyOf(plan, join),
        join -> join.strategy() == strategy,
        join -> "it is " + JoinSelection.article(join.strategy()),
        join -> diagnose(join).whyNot(strategy));
  }

  /**
   * Verifies the join type, after the optimizer: a filter can turn an outer join into an inner one.
   */
  public JoinAssert hasJoinType(JoinType type) {
    return each(
        "be " + type.label(),
        join -> join.type() == type,
        join -> "it is " + join.type().label(),
        join -> {
          boolean narrowed =
              type.name().endsWith("OUTER")
                  && (join.type() == JoinType.INNER || type == JoinType.FULL_OUTER);
          return Explanation.because(
              "the query asks for "
                  + join.type().label()
                  + (narrowed
                      ? ", or has a filter above the join that rejects the nulls of unmatched rows"
                      : ", directly or through a subquery"));
        });
  }

  /**
   * Verifies that each of the columns is in an equality key of either side. There may be more keys.
   */
  public JoinAssert hasKeys(String... columns) {
    select(
        joins -> {
          Unmet.requireArguments("hasKeys", columns);
          return joins;
        });
    return each(
        "have the keys " + String.join(", ", columns),
        join ->
            join.hasEqualityKeys()
                && Arrays.stream(columns)
                    .allMatch(
                        name -> JoinSelection.hasColumn(parent.plan(), join.keyColumns(), name)),
        join ->
            join.hasEqualityKeys()
                ? "its keys are "
                    + Words.list(join.keyColumns().stream().map(Column::qualified).toList())
                : "it has none",
        join ->
            join.hasEqualityKeys()
                ? Explanation.because(
                    "only an equality between the two sides, joined to the rest with AND, is a key")
                : diagnose(join).whyNot(JoinStrategy.SORT_MERGE));
  }

  /** Verifies that a hint decided the strategy, so that it does not change as the tables grow. */
  public JoinAssert isChosenByHint() {
    return each(
        "be chosen by a hint",
        join -> join.decidedBy() == Decider.HINT,
        join -> "no hint decided it",
        join ->
            HintDiagnosis.unmatched(parent.plan())
                .and(diagnose(join).whyChosen().withoutTries())
                .and(
                    join.decidedBy() == Decider.NOT_IN
                        ? Explanation.NONE
                        : diagnose(join).hintForPresentStrategy()));
  }

  /** Verifies that sizes decided the strategy: no hint did, and nothing forced a broadcast. */
  public JoinAssert isChosenBySize() {
    return eachChoice(
        "be chosen by size",
        join ->
            (join.decidedBy() == Decider.SIZE || join.decidedBy() == Decider.ADAPTIVE)
                && join.strategy() != JoinStrategy.OTHER,
        join -> "it is not",
        join ->
            diagnose(join)
                .whyChosen()
                .and(
                    join.decidedBy() == Decider.HINT
                        ? Explanation.remedy("removing the hint")
                        : Explanation.NONE));
  }

  /** Verifies that neither side is shuffled on its way into the join. */
  public JoinAssert hasNoShuffle() {
    return each(
        "need no shuffle",
        join -> RestsOn.choiceOf(join).and(RestsOn.LAYOUT),
        join -> Shapes.shufflesInto(join).isEmpty(),
        join -> "it has " + Shapes.shufflesInto(join).size(),
        join -> ShuffleDiagnosis.why(parent.plan(), Shapes.shufflesInto(join)));
  }

  /**
   * Verifies that the built side would still be broadcast if it grew by the factor: within the
   * threshold, or with a hint within the size at which a broadcast fails. The built side needs a
   * declared size.
   *
   * <pre>{@code
   * // countries is declared at 2MB, and the threshold is 10MB
   * assertThatPlan(revenue).usesBroadcastHashJoin().hasHeadroom(4); // passes
   * assertThatPlan(revenue).usesBroadcastHashJoin().hasHeadroom(6); // fails
   * }</pre>
   */
  public JoinAssert hasHeadroom(double factor) {
    if (!(factor >= 1) || Double.isInfinite(factor)) {
      throw new IllegalArgumentException(
          "hasHeadroom takes a factor of at least 1, such as 2 for twice the size, but got "
              + factor
              + ".");
    }
    String expected =
        "stay a broadcast at "
            + BigDecimal.valueOf(factor).stripTrailingZeros().toPlainString()
            + " times the size";
    return each(
        expected,
        join ->
            RestsOn.choiceOf(join)
                .and(
                    plan ->
                        SizeDoubts.inAmountBroadcastBy(
                            plan, join, size -> new Headroom(plan, join).fits(size, factor))),
        join -> new Headroom(parent.plan(), join).isAtLeast(factor),
        join -> new Headroom(parent.plan(), join).describe(),
        join -> new Headroom(parent.plan(), join).explain(factor));
  }

  /** Verifies that adaptive execution split a skewed partition. Only a final plan can show that. */
  public JoinAssert handlesSkew() {
    return each(
        "handle skew",
        join -> plan -> FixtureSizes.inMeasurements(plan, join),
        Join::skewHandled,
        join -> "it splits no partition",
        join -> SkewDiagnosis.whyNoSkewHandling(parent.plan(), join));
  }

  /** Returns to the plan. */
  @CheckReturnValue
  public PlanAssert and() {
    return describing(parent);
  }

  private JoinAssert builds(Side side) {
    return eachChoice(
        "build its " + side.label() + " side",
        join -> join.buildSide() == side,
        JoinAssert::whatItBuilds,
        join -> diagnose(join).whyNotBuilt(side));
  }

  private JoinAssert buildsTable(Object argument) {
    TableArgument table = select(joins -> TableArgument.of(parent.plan(), argument));
    return table == null
        ? this
        : eachChoice(
            "build " + table,
            join -> join.built().filter(side -> table.liesWithin(side.node())).isPresent(),
            JoinAssert::whatItBuilds,
            join ->
                Arrays.stream(Side.values())
                    .filter(side -> table.liesWithin(join.side(side).node()))
                    .findFirst()
                    .map(diagnose(join)::whyNotBuilt)
                    .orElseGet(
                        () ->
                            Explanation.of(
                                table + " is neither side of this join",
                                "selecting one join with join(a, b)")));
  }

  private static String whatItBuilds(Join join) {
    Side side = join.buildSide();
    return side == null
        ? "it is " + JoinSelection.article(join.strategy())
        : "it builds " + join.side(side).name() + " on the " + side.label();
  }

  /** A check of something that the planner chooses by size. */
  private JoinAssert eachChoice(
      String expected,
      Predicate<Join> holds,
      Function<Join, String> found,
      Function<Join, Explanation> why) {
    return each(expected, RestsOn::choiceOf, holds, found, why);
  }

  private JoinAssert each(
      String expected,
      Predicate<Join> holds,
      Function<Join, String> found,
      Function<Join, Explanation> why) {
    return each(expected, join -> RestsOn.NO_SIZE, holds, found, why);
  }

  private JoinAssert each(
      String expected,
      Function<Join, RestsOn> sizes,
      Predicate<Join> holds,
      Function<Join, String> found,
      Function<Join, Explanation> why) {
    return check(
        joins ->
            Check.onceCertain(
                needs(joins, expected, sizes),
                () -> {
                  List<Join> offenders = joins.stream().filter(holds.negate()).toList();
                  if (!offenders.isEmpty()) {
                    Join first = offenders.get(0);
                    String others =
                        offenders.size() == 1
                            ? ""
                            : " ("
                                + offenders.size()
                                + " of the "
                                + joins.size()
                                + " selected joins fail)";
                    throw Unmet.of(
                        parent.plan(),
                        "the join of " + first.name() + " to " + expected,
                        found.apply(first) + others,
                        offenders,
                        Explanation.ofEach(offenders, why));
                  }
                }));
  }

  @Override
  List<Check> needsOfCondition(List<Join> joins) {
    return needs(joins, "meet the condition", RestsOn::choiceOf);
  }

  private List<Check> needs(List<Join> joins, String expected, Function<Join, RestsOn> sizes) {
    Plan plan = parent.plan();
    List<Check> needs = new ArrayList<>();
    // In production, other joins could have the selected strategy.
    needs.add(
        Check.of(
                plan,
                "each selected join to " + expected,
                selectedByStrategy ? RestsOn.STRATEGIES : RestsOn.NO_SIZE)
            .onSelection());
    for (Join join : joins) {
      needs.add(
          Check.of(plan, "the join of " + join.name() + " to " + expected, sizes.apply(join))
              .onSelection());
    }
    return needs;
  }

  private JoinDiagnosis diagnose(Join join) {
    return new JoinDiagnosis(parent.plan(), join);
  }
}
