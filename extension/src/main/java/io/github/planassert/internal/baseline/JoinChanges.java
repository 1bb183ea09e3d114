package io.github.planassert.internal.baseline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.baseline.Step.Fact;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinSide;
import io.github.planassert.plan.JoinStrategy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
                    join,
                    "new " + label(join) + " join" + shuffleNote(shuffles(join)),
                    join));
    for (Step join : joins.gone()) {
      accountedFor.addAll(plumbing(join));
      changes.add(
          new Change(
              Verdict.IMPROVEMENT,
              Topic.OTHER,
              name(join) + ": the " + label(join) + " join is gone" + shuffleNote(-shuffles(join)),
              null,
              ""));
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
    if (!before.kind().equals(after.kind())) {
      int order = large.isPresent() ? 1 : Integer.compare(cost(after), cost(before));
      Verdict verdict =
          order > 0 || (order == 0 && shuffles(after) > shuffles(before))
              ? Verdict.REGRESSION
              : order < 0 ? Verdict.IMPROVEMENT : Verdict.NEUTRAL;
      account(
          verdict,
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
          after,
          "builds " + names(built(after)) + " instead of " + names(built(before)) + largeNote,
          before,
          after);
    }
    if (!before.subject().equals(after.subject())) {
      changes.add(
          new Change(
              Verdict.NEUTRAL,
              Topic.OTHER,
              name(after) + ": " + before.subject() + " became " + after.subject(),
              after,
              ""));
    }
    if (!keyColumns(before).equals(keyColumns(after))) {
      changes.add(
          new Change(
              Verdict.NEUTRAL,
              Topic.OTHER,
              name(after) + ": the keys " + before.get(Fact.ON) + " became " + after.get(Fact.ON),
              after,
              ""));
    }
  }

  /** The same side stays the same if it gains a table, or if the two sides swap places. */
  private static boolean buildsOtherSide(Step before, Step after) {
    boolean sameTables = Set.copyOf(sides(before)).equals(Set.copyOf(sides(after)));
    return !built(before).equals(built(after))
        && (sameTables || !before.get(Fact.BUILDS).equals(after.get(Fact.BUILDS)));
  }

  private void account(Verdict verdict, Step join, String text, Step... explained) {
    Arrays.stream(explained).forEach(step -> accountedFor.addAll(plumbing(step)));
    changes.add(new Change(verdict, Topic.JOIN, name(join) + ": " + text, join, ""));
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
    return switch (requireNonNull(Step.JOINS.get(join.kind()))) {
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
      if (step.kind().equals(Step.SORT)) {
        found.add(step);
        step = step.children().get(0);
      }
      if (step.kind().equals(Step.SHUFFLE) || step.kind().equals(Step.BROADCAST)) {
        found.add(step);
      }
    }
    return found;
  }

  private static long shuffles(Step join) {
    return plumbing(join).stream().filter(step -> step.kind().equals(Step.SHUFFLE)).count();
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
        : sides(join).get(join.get(Fact.BUILDS).contains("left") ? 0 : 1);
  }

  private static Set<String> keyColumns(Step join) {
    return join.get(Fact.ON).stream()
        .flatMap(pair -> Arrays.stream(pair.split(" = ")))
        .collect(toSet());
  }

  private static String label(Step join) {
    JoinStrategy strategy = requireNonNull(Step.JOINS.get(join.kind()));
    return strategy == JoinStrategy.BROADCAST_HASH ? "broadcast" : strategy.label();
  }

  private static String name(Step join) {
    return names(sides(join).get(0)) + " with " + names(sides(join).get(1));
  }

  static String names(Set<String> tables) {
    return tables.size() == 1
        ? tables.iterator().next()
        : tables.isEmpty() ? "computed rows" : "(" + Words.list(tables, 3) + ")";
  }
}
