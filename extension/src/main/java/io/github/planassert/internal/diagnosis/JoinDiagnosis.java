package io.github.planassert.internal.diagnosis;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.github.planassert.plan.Join;
import io.github.planassert.plan.Join.Decider;
import io.github.planassert.plan.JoinHint;
import io.github.planassert.plan.JoinSide;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Key;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings;
import io.github.planassert.plan.Side;
import io.github.planassert.plan.Size;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Why a join has the strategy that it has, in the order in which Spark's planner decides. */
public final class JoinDiagnosis {
  private static final List<Side> BOTH = List.of(Side.values());

  private final Plan plan;
  private final Join join;

  public JoinDiagnosis(Plan plan, Join join) {
    this.plan = plan;
    this.join = join;
  }

  /** What settled the strategy. */
  public Explanation whyChosen() {
    return switch (join.decidedBy()) {
      case HINT -> Explanation.because(winningHint());
      case NOT_IN ->
          Explanation.of(
              "NOT IN must know whether its subquery holds a null, so Spark broadcasts all of "
                  + builtSide().name()
                  + ", "
                  + builtSide().size()
                  + ", whatever the threshold",
              "NOT EXISTS or a left anti join, if a null in the subquery need not empty the result");
      case LAST_RESORT ->
          (join.hasEqualityKeys() ? Explanation.NONE : noEqualityKey())
              .and(
                  Explanation.because(
                      "only a nested loop can run this "
                          + join.type().label()
                          + " join, so Spark broadcasts "
                          + builtSide().name()
                          + ", "
                          + builtSide().size()
                          + ", whatever the threshold"));
      case ADAPTIVE ->
          Explanation.because(
              "adaptive execution changed it: after shuffling "
                  + builtSide().name()
                  + " it found "
                  + builtSide().size()
                  + (join.strategy().broadcasts()
                      ? ", within the threshold of "
                          + Size.format(plan.settings().adaptiveBroadcastThreshold())
                          + ", and switched to a broadcast"
                      : ", and switched to a shuffled hash join"));
      case SIZE -> whyBySize();
    };
  }

  /** Why the join does not have the strategy, and what would give it that. */
  public Explanation whyNot(JoinStrategy wanted) {
    if (wanted.needsEqualityKeys()
        && !join.hasEqualityKeys()
        && join.decidedBy() != Decider.NOT_IN) {
      return noEqualityKey();
    }
    if (join.decidedBy() == Decider.NOT_IN || wanted == JoinStrategy.OTHER) {
      return whyChosen();
    }
    Explanation cause = whyChosen().withoutTries().and(HintDiagnosis.unmatched(plan));
    return switch (wanted) {
      case BROADCAST_HASH -> whyNotBroadcast(BOTH);
      case SORT_MERGE ->
          join.type() == JoinType.LEFT_SINGLE
              ? Explanation.of(
                  "a sort-merge join cannot run a correlated scalar subquery that has no aggregate",
                  "an aggregate such as max() in the subquery")
              : cause.and(hint(JoinHint.MERGE, Side.RIGHT));
      case SHUFFLED_HASH ->
          cause
              .and(sortMergePreferred())
              .and(
                  hint(
                      JoinHint.SHUFFLE_HASH,
                      smallest(BOTH.stream().filter(join.type()::canHash).toList())));
      case CARTESIAN_PRODUCT ->
          join.type().isInnerLike()
              ? cause.and(hint(JoinHint.SHUFFLE_REPLICATE_NL, Side.RIGHT))
              : Explanation.of(
                  "a cartesian product can run only an INNER or CROSS join, and this one is "
                      + join.type().label(),
                  "an INNER join, if unmatched rows are not needed");
      default ->
          join.hasEqualityKeys()
              ? Explanation.because(
                  "the join of " + join.name() + " has an equality key, so it needs no nested loop")
              : whyNotBroadcast(BOTH);
    };
  }

  /** Why Spark broadcasts none of these sides, and what would make it. */
  public Explanation whyNotBroadcast(List<Side> sides) {
    if (join.decidedBy() == Decider.NOT_IN || join.strategy() == JoinStrategy.OTHER) {
      return whyChosen();
    }
    List<Side> possible =
        sides.stream()
            .filter(side -> !join.hasEqualityKeys() || join.type().canBroadcast(side))
            .toList();
    if (possible.isEmpty()) {
      return typeForbids(sides);
    }
    Side side = smallest(possible);
    BroadcastSize size = new BroadcastSize(plan, join, side);
    Explanation cause =
        join.decidedBy() == Decider.SIZE || join.decidedBy() == Decider.LAST_RESORT
            ? size.whyNot()
            : whyChosen();
    Explanation ignored =
        Explanation.ofEach(
            BOTH.stream()
                .filter(
                    other ->
                        (join.side(other).hint() == JoinHint.BROADCAST
                                || (sides.contains(other)
                                    && join.side(other)
                                        .size()
                                        .isAtMost(plan.settings().broadcastThreshold())))
                            && join.hasEqualityKeys()
                            && !join.type().canBroadcast(other))
                .toList(),
            other -> typeForbids(List.of(other)).withoutTries());
    return HintDiagnosis.unmatched(plan)
        .and(ignored)
        .and(cause)
        .and(size.exceedsLimit().orElseGet(() -> hint(JoinHint.BROADCAST, side)));
  }

  /** Why the join does not build the side. */
  public Explanation whyNotBuilt(Side side) {
    if (join.strategy() != JoinStrategy.SHUFFLED_HASH) {
      Explanation none =
          join.buildSide() == null
              ? Explanation.because("a " + join.strategy().label() + " join builds neither side")
              : Explanation.NONE;
      return none.and(whyNotBroadcast(List.of(side)));
    }
    return join.type().canHash(side)
        ? whyChosen().withoutTries().and(hint(JoinHint.SHUFFLE_HASH, side))
        : Explanation.because(
            "a "
                + join.type().label()
                + " join can build only its "
                + side.other().label()
                + " side");
  }

  /** Why Spark did not follow the hint on the side. */
  Explanation whyHintIgnored(Side side) {
    JoinSide own = join.side(side);
    JoinHint hint = requireNonNull(own.hint());
    Explanation ignored =
        Explanation.because("the " + hint + " hint on " + own.name() + " is ignored");
    if (hint == JoinHint.BROADCAST && join.hasEqualityKeys() && !join.type().canBroadcast(side)) {
      return typeForbids(List.of(side));
    }
    if (hint == JoinHint.SHUFFLE_HASH && join.hasEqualityKeys() && !join.type().canHash(side)) {
      return ignored.and(
          Explanation.of(
              "a "
                  + join.type().label()
                  + " join can build only its "
                  + side.other().label()
                  + " side",
              "moving the hint to " + join.side(side.other()).name()));
    }
    if (join.decidedBy() == Decider.HINT) {
      return ignored.and(Explanation.of(winningHint(), "keeping one hint on this join"));
    }
    return ignored.and(
        whyNot(
            switch (hint) {
              case BROADCAST -> JoinStrategy.BROADCAST_HASH;
              case MERGE -> JoinStrategy.SORT_MERGE;
              case SHUFFLE_HASH -> JoinStrategy.SHUFFLED_HASH;
              case SHUFFLE_REPLICATE_NL -> JoinStrategy.CARTESIAN_PRODUCT;
            }));
  }

  /** Why the join broadcasts, and what would stop that. */
  public Explanation whyBroadcast() {
    boolean canSort =
        join.hasEqualityKeys()
            && join.decidedBy() != Decider.NOT_IN
            && join.type() != JoinType.LEFT_SINGLE;
    return whyChosen().and(canSort ? hint(JoinHint.MERGE, Side.RIGHT) : Explanation.NONE);
  }

  /** The hint that would make Spark choose the present strategy at any size. */
  public Explanation hintForPresentStrategy() {
    Side side = Objects.requireNonNullElse(join.buildSide(), Side.RIGHT);
    return Arrays.stream(JoinHint.values())
        .filter(hint -> hint.isMetBy(join.strategy(), true))
        .findFirst()
        .map(hint -> hint(hint, side))
        .orElse(Explanation.NONE);
  }

  public Explanation noEqualityKey() {
    Key condition = join.condition();
    if (condition == null) {
      return Explanation.of(
          "the join of " + join.name() + " has no condition, and so no equality key",
          "a condition with an equality between the two sides");
    }
    return Explanation.of(
        "the condition " + condition.text() + " gives no equality key to hash or sort on",
        "or".equals(condition.function()) || "||".equals(condition.function())
            ? "one join for each alternative of the OR, and a union of their results"
            : "an equality between the two sides, joined to the rest of the condition with AND");
  }

  private Explanation whyBySize() {
    if (join.strategy() == JoinStrategy.OTHER) {
      return Explanation.because(
          join.operator()
              + " is not one of the strategies that Spark chooses between by hint and size");
    }
    if (join.strategy().broadcasts()) {
      Explanation fits =
          Explanation.because(
              builtSide().name()
                  + " is estimated at "
                  + builtSide().size()
                  + ", within the broadcast threshold of "
                  + Size.format(plan.settings().broadcastThreshold()));
      return join.hasEqualityKeys() ? fits : noEqualityKey().and(fits);
    }
    return (join.hasEqualityKeys() ? Explanation.NONE : noEqualityKey()).and(whyNotBroadcast(BOTH));
  }

  private String winningHint() {
    Side side = join.followsHintOn(Side.RIGHT) ? Side.RIGHT : Side.LEFT;
    JoinHint hint = join.side(side).hint();
    JoinSide other = join.side(side.other());
    String rival =
        other.hint() == null
            ? ""
            : other.hint() == hint
                ? (join.buildSide() == null
                    ? ""
                    : "; with that hint on both sides, Spark builds the smaller one that it may")
                : ", and wins over the " + other.hint() + " hint on " + other.name();
    return "the "
        + hint
        + " hint on "
        + join.side(side).name()
        + " decides the join, whatever the sizes"
        + rival;
  }

  private Explanation typeForbids(List<Side> sides) {
    List<String> hinted =
        sides.stream()
            .map(join::side)
            .filter(side -> side.hint() == JoinHint.BROADCAST)
            .map(JoinSide::name)
            .toList();
    String ignored =
        hinted.isEmpty() ? "" : ", so the hint on " + String.join(" and ", hinted) + " is ignored";
    Side side =
        sides.stream()
            .filter(own -> join.side(own).hint() == JoinHint.BROADCAST)
            .findFirst()
            .orElse(smallest(sides));
    String name = join.side(side).name();
    if (join.type() == JoinType.FULL_OUTER) {
      return Explanation.of(
          "a FULL OUTER join has no side that a broadcast hash join can build" + ignored,
          "an INNER or "
              + (side == Side.RIGHT ? "LEFT" : "RIGHT")
              + " OUTER join, if the unmatched rows of "
              + name
              + " are not needed");
    }
    boolean outer = join.type() == JoinType.LEFT_OUTER || join.type() == JoinType.RIGHT_OUTER;
    return Explanation.of(
        "a "
            + join.type().label()
            + " join can broadcast only its "
            + side.other().label()
            + " side, and "
            + name
            + " is on the "
            + side.label()
            + ignored,
        outer
            ? "an INNER join, if the unmatched rows of " + name + " are not needed"
            : "making "
                + join.side(side.other()).name()
                + " small enough to be the broadcast side");
  }

  private Explanation sortMergePreferred() {
    boolean preferred =
        join.strategy() == JoinStrategy.SORT_MERGE
            && join.decidedBy() == Decider.SIZE
            && plan.settings().has(PlannerSettings.Feature.PREFER_SORT_MERGE);
    return preferred
        ? Explanation.because(
            "without a hint, Spark prefers a sort-merge join to a shuffled hash join")
        : Explanation.NONE;
  }

  private Explanation hint(JoinHint hint, Side side) {
    boolean others = join.left().hint() != null || join.right().hint() != null;
    String call =
        hint == JoinHint.BROADCAST
            ? "functions.broadcast(...)"
            : ".hint(\"" + hint.name().toLowerCase(Locale.ROOT) + "\")";
    String text =
        HintDiagnosis.nameOf(plan, join.side(side).node())
                .map(name -> "/*+ " + hint + "(" + name + ") */ or ")
                .orElse("")
            + call
            + " on "
            + join.side(side).name();
    return Explanation.remedy((others ? "replacing this join's hints with " : "the hint ") + text);
  }

  private JoinSide builtSide() {
    return join.built().orElseThrow();
  }

  /** Of equal sides, Spark builds the right. */
  private Side smallest(List<Side> sides) {
    return sides.stream()
        .min(
            comparing((Side side) -> join.side(side).size().bytes())
                .thenComparing(Comparator.reverseOrder()))
        .orElse(Side.RIGHT);
  }
}
