package io.github.planassert.internal.change;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Kind;
import io.github.planassert.internal.baseline.Pairing;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.change.Change.Nature;
import io.github.planassert.internal.change.Change.Topic;
import io.github.planassert.internal.work.Estimate;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the joins of two plans, matched by their tables. */
final class JoinChanges {
  private final Prices prices;
  private final Broadcasts broadcasts;
  private final List<Change> changes = new ArrayList<>();
  private final Set<Step> accountedFor = new HashSet<>();

  JoinChanges(List<Step> before, List<Step> after, Prices prices, Broadcasts broadcasts) {
    this.prices = prices;
    this.broadcasts = broadcasts;
    Pairing joins =
        Pairing.among(
                before,
                after,
                Step::isJoin,
                List.of(
                    join -> List.of(sides(join), join.toString(), Plumbing.with(join).size()),
                    join -> List.of(Set.copyOf(sides(join)), keyColumns(join)),
                    join -> Set.copyOf(sides(join)),
                    join -> join.get(Fact.ON).isEmpty() ? join : keyColumns(join)))
            .and((was, now) -> !Collections.disjoint(sides(was), sides(now)));
    joins.pairs().forEach(pair -> compare(pair.before(), pair.after()));
    joins
        .added()
        .forEach(
            join ->
                account(
                    Topic.JOIN_COUNT, "new " + label(join) + " join", null, join, doubtOf(join)));
    joins
        .gone()
        .forEach(
            join ->
                account(
                    Topic.JOIN_COUNT,
                    "the " + label(join) + " join is gone",
                    join,
                    null,
                    Nature.PLAIN));
  }

  List<Change> changes() {
    return changes;
  }

  /** Whether the step is a sort, shuffle or broadcast that a change of its join explains. */
  boolean accountsFor(Step step) {
    return accountedFor.contains(step);
  }

  private void compare(Step before, Step after) {
    boolean isLarge = prices.after().rowsInto(after).isLarge();
    if (!before.is(after.kind())) {
      account(
          Topic.JOIN,
          label(before) + " became " + label(after),
          before,
          after,
          natureOfStrategy(before, after));
    } else if (buildsOtherSide(before, after)) {
      account(
          Topic.JOIN,
          "builds " + Change.names(built(after)) + " instead of " + Change.names(built(before)),
          before,
          after,
          doubtOf(after));
    } else if (!before.get(Fact.BECAUSE).equals(after.get(Fact.BECAUSE))) {
      boolean restsOnFixture =
          before.get(Fact.BECAUSE).contains(Join.Decider.HINT)
              && prices.after().broadcastsFixture(after);
      account(
          Topic.JOIN,
          "the broadcast now rests on "
              + (restsOnFixture ? "a fixture's size" : reason(after))
              + " instead of "
              + reason(before),
          before,
          after,
          restsOnFixture ? Nature.LOSS : doubtOf(after));
    } else if (!built(before).equals(built(after)) && broadcasts.isUnproven(after)) {
      account(
          Topic.JOIN, "now broadcasts " + Change.names(built(after)), before, after, Nature.DOUBT);
    } else if (!keyColumns(before).equals(keyColumns(after))) {
      account(
          Topic.JOIN_KEYS,
          "the keys " + before.get(Fact.ON) + " became " + after.get(Fact.ON),
          before,
          after,
          isLarge && isWeaker(after, before) ? Nature.LOSS : Nature.PLAIN);
    }
    if (!before.get(Fact.JOIN_TYPE).equals(after.get(Fact.JOIN_TYPE))) {
      Change change =
          Change.of(
              Topic.OPERATOR,
              "the " + typeOf(before) + " join is now " + typeOf(after),
              before,
              after);
      changes.add(prices.priced(change.on(name(after)), List.of(), List.of()));
    }
  }

  private Nature natureOfStrategy(Step before, Step after) {
    Estimate now = prices.after();
    if (after.is(Kind.SHUFFLED_HASH_JOIN)
        && before.is(Kind.SORT_MERGE_JOIN)
        && now.rowsOf(now.builtBy(after)).isLarge()) {
      return Nature.DANGER;
    }
    boolean loses =
        before.is(Kind.BROADCAST_HASH_JOIN)
            || (after.get(Fact.ON).isEmpty() && !before.get(Fact.ON).isEmpty());
    return loses && now.rowsInto(after).isLarge() ? Nature.LOSS : doubtOf(after);
  }

  private Nature doubtOf(Step join) {
    return broadcasts.isUnproven(join) ? Nature.DOUBT : Nature.PLAIN;
  }

  /** With fewer keys, more pairs of rows are compared; and a function of a key is another key. */
  private static boolean isWeaker(Step after, Step before) {
    Set<String> keys = keyColumns(after);
    Set<String> earlier = keyColumns(before);
    return !keys.isEmpty()
        && (after.get(Fact.ON).size() < before.get(Fact.ON).size() || !earlier.containsAll(keys))
        && keys.stream()
            .map(
                key ->
                    earlier.contains(key) ? key : key.replaceFirst("^(?:f|cast)\\((.*)\\)$", "$1"))
            .allMatch(earlier::contains);
  }

  /** The same side stays the same if it gains a table, or if the two sides swap places. */
  private static boolean buildsOtherSide(Step before, Step after) {
    return !built(before).isEmpty()
        && !built(after).isEmpty()
        && !built(before).equals(built(after))
        && Set.copyOf(sides(before)).equals(Set.copyOf(sides(after)));
  }

  private void account(
      Topic topic, String text, @Nullable Step before, @Nullable Step after, Nature nature) {
    Change change = Change.of(topic, text, before, after).as(nature);
    List<Step> were = Plumbing.with(before);
    List<Step> are = Plumbing.with(after);
    accountedFor.addAll(were);
    accountedFor.addAll(are);
    changes.add(prices.priced(change.on(name(change.step())), were, are));
  }

  private static List<Set<String>> sides(Step join) {
    return List.of(join.children().get(0).tables(), join.children().get(1).tables());
  }

  static Set<String> built(Step join) {
    return join.get(Fact.BUILDS).isEmpty()
        ? Set.of()
        : sides(join).get(join.get(Fact.BUILDS).contains(Side.LEFT) ? 0 : 1);
  }

  private static Set<String> keyColumns(Step join) {
    return join.get(Fact.ON).stream()
        .flatMap(pair -> Stream.of(pair.left(), pair.right()))
        .collect(toSet());
  }

  private static String label(Step join) {
    JoinStrategy strategy = requireNonNull(join.kind().strategy);
    return strategy == JoinStrategy.BROADCAST_HASH ? "broadcast" : strategy.label();
  }

  private static String typeOf(Step join) {
    return join.one(Fact.JOIN_TYPE).map(JoinType::label).orElse("");
  }

  private static String reason(Step join) {
    return join.one(Fact.BECAUSE)
        .map(
            decider ->
                switch (decider) {
                  case HINT -> "a hint";
                  case SIZE, ADAPTIVE -> "its size";
                  case NOT_IN -> "NOT IN";
                  case LAST_RESORT -> "the lack of a key";
                })
        .orElse("");
  }

  /** In the order of the query, which the baseline may have swapped. */
  private static String name(Step join) {
    List<Node> first =
        join.children().get(0).flatten().stream()
            .flatMap(step -> step.live().stream())
            .map(Step.Live::node)
            .toList();
    int left =
        join.live()
                .filter(
                    live ->
                        ((Join) live.node())
                            .right().node().inputs().stream().anyMatch(first::contains))
                .isPresent()
            ? 1
            : 0;
    return Stream.of(sides(join).get(left), sides(join).get(1 - left))
        .map(tables -> tables.isEmpty() ? "computed rows" : Change.names(tables))
        .collect(joining(" with "));
  }
}
