package io.github.planassert.internal.baseline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinSide;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Side;
import io.github.planassert.plan.Size;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Compares the joins of two plans, matched by their tables. */
final class JoinChanges {

  /** Spark's default threshold, for judging a hinted broadcast where the threshold is off. */
  private static final long SMALL = 10L << 20;

  private final List<Change> changes = new ArrayList<>();
  private final Set<Step> accountedFor = new HashSet<>();

  JoinChanges(List<Step> before, List<Step> after) {
    Pairing joins =
        Pairing.of(
            before,
            after,
            List.of(
                join -> List.of(sides(join), join.toString(), shuffles(join)),
                join -> List.of(Set.copyOf(sides(join)), keyColumns(join)),
                join -> Set.copyOf(sides(join)),
                join -> join.get(Fact.ON).isEmpty() ? join : keyColumns(join)));
    joins.pairs().forEach(pair -> compare(pair.before(), pair.after()));
    joins
        .added()
        .forEach(
            join ->
                account(
                    Verdict.REGRESSION,
                    Topic.JOIN_COUNT,
                    join,
                    "new " + label(join) + " join" + shuffleNote(shuffles(join)),
                    join));
    for (Step join : joins.gone()) {
      accountedFor.addAll(plumbing(join));
      changes.add(
          Change.at(
                  join,
                  Verdict.IMPROVEMENT,
                  Topic.JOIN_COUNT,
                  name(join)
                      + ": the "
                      + label(join)
                      + " join is gone"
                      + shuffleNote(-shuffles(join)))
              .gone());
    }
  }

  List<Change> changes() {
    return changes;
  }

  /** Whether the step is a sort, shuffle or broadcast that a change of its join explains. */
  boolean accountsFor(Step step) {
    return accountedFor.contains(step);
  }

  private void compare(Step before, Step after) {
    Optional<JoinSide> large = largeBroadcast(after);
    String largeNote = large.map(side -> ", of " + side.name() + " at " + side.size()).orElse("");
    if (!before.is(after.kind())) {
      // A hint on a large side may be just what a Try said. One that is too large is a hazard.
      int order =
          large.isPresent() && cost(after) < cost(before)
              ? 0
              : Integer.compare(cost(after), cost(before));
      Verdict verdict =
          order > 0 || (order == 0 && shuffles(after) > shuffles(before))
              ? Verdict.REGRESSION
              : order < 0 ? Verdict.IMPROVEMENT : Verdict.NEUTRAL;
      account(
          verdict,
          Topic.JOIN,
          after,
          label(before)
              + " became "
              + label(after)
              + largeNote
              + shuffleNote(shuffles(after) - shuffles(before)),
          before,
          after);
    } else if (buildsOtherSide(before, after)) {
      account(
          large.isPresent() ? Verdict.REGRESSION : Verdict.NEUTRAL,
          Topic.JOIN,
          after,
          "builds " + names(built(after)) + " instead of " + names(built(before)) + largeNote,
          before,
          after);
    } else if (!before.get(Fact.BECAUSE).equals(after.get(Fact.BECAUSE))) {
      // A fixture is always small enough, so only a declared size shows that the hint was not
      // needed.
      boolean unproven =
          before.get(Fact.BECAUSE).contains(Join.Decider.HINT)
              && after
                  .live()
                  .flatMap(live -> ((Join) live.node()).broadcastSide())
                  .filter(side -> side.size().bases().contains(Size.Basis.DECLARED))
                  .isEmpty();
      account(
          unproven ? Verdict.REGRESSION : Verdict.NEUTRAL,
          Topic.JOIN,
          after,
          "the broadcast now rests on "
              + after.one(Fact.BECAUSE).map(Fact::word).orElse("")
              + " instead of "
              + before.one(Fact.BECAUSE).map(Fact::word).orElse(""),
          before,
          after);
    }
    if (!before.get(Fact.JOIN_TYPE).equals(after.get(Fact.JOIN_TYPE))) {
      changes.add(
          Change.at(
              after,
              Verdict.NEUTRAL,
              Topic.OTHER,
              name(after)
                  + ": "
                  + BaselineFormat.subjectOf(before)
                  + " became "
                  + BaselineFormat.subjectOf(after)));
    }
    if (!keyColumns(before).equals(keyColumns(after))) {
      changes.add(
          Change.at(
              after,
              isWeaker(keyColumns(after), keyColumns(before))
                  ? Verdict.REGRESSION
                  : Verdict.NEUTRAL,
              Topic.OTHER,
              name(after) + ": the keys " + before.get(Fact.ON) + " became " + after.get(Fact.ON)));
    }
  }

  /**
   * With fewer keys, more pairs of rows are compared; and a function of a key is computed for each
   * row.
   */
  private static boolean isWeaker(Set<String> keys, Set<String> earlier) {
    return !keys.isEmpty()
        && keys.stream()
            .map(
                key ->
                    earlier.contains(key) ? key : key.replaceFirst("^(?:f|cast)\\((.*)\\)$", "$1"))
            .allMatch(earlier::contains);
  }

  /** The same side stays the same if it gains a table, or if the two sides swap places. */
  private static boolean buildsOtherSide(Step before, Step after) {
    boolean sameTables = Set.copyOf(sides(before)).equals(Set.copyOf(sides(after)));
    return !built(before).isEmpty()
        && !built(after).isEmpty()
        && !built(before).equals(built(after))
        && (sameTables || Collections.disjoint(built(before), built(after)));
  }

  private void account(Verdict verdict, Topic topic, Step join, String text, Step... explained) {
    Arrays.stream(explained).forEach(step -> accountedFor.addAll(plumbing(step)));
    changes.add(Change.at(join, verdict, topic, name(join) + ": " + text));
  }

  private static Optional<JoinSide> largeBroadcast(Step join) {
    return join.live()
        .flatMap(
            live -> {
              long threshold = live.plan().settings().broadcastThreshold();
              return ((Join) live.node())
                  .broadcastSide()
                  .filter(side -> !side.size().isAtMost(threshold < 0 ? SMALL : threshold));
            });
  }

  private static int cost(Step join) {
    return switch (requireNonNull(join.kind().strategy)) {
      case BROADCAST_HASH -> 0;
      case SORT_MERGE, SHUFFLED_HASH, OTHER -> 1;
      case BROADCAST_NESTED_LOOP -> 2;
      case CARTESIAN_PRODUCT -> 3;
    };
  }

  /** The sorts and exchanges between a join and its two inputs. */
  private static List<Step> plumbing(Step join) {
    List<Step> found = new ArrayList<>();
    for (Step side : join.children().subList(0, 2)) {
      Step step = side;
      if (step.is(Kind.SORT)) {
        found.add(step);
        step = step.children().get(0);
      }
      if (step.is(Kind.SHUFFLE) || step.is(Kind.BROADCAST)) {
        found.add(step);
      }
    }
    return found;
  }

  private static long shuffles(Step join) {
    return plumbing(join).stream().filter(step -> step.is(Kind.SHUFFLE)).count();
  }

  private static String shuffleNote(long difference) {
    return difference == 0
        ? ""
        : " (" + (difference > 0 ? "+" : "-") + Words.count(Math.abs(difference), "shuffle") + ")";
  }

  private static List<Set<String>> sides(Step join) {
    return List.of(join.children().get(0).tables(), join.children().get(1).tables());
  }

  private static Set<String> built(Step join) {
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
    return names(sides(join).get(left)) + " with " + names(sides(join).get(1 - left));
  }

  static String names(Set<String> tables) {
    return tables.size() == 1
        ? tables.iterator().next()
        : tables.isEmpty() ? "computed rows" : "(" + Words.list(tables, 3) + ")";
  }
}
