package io.github.planassert.internal.baseline;

import static java.util.Comparator.comparing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a baseline matched with those of a plan.
 *
 * @param gone those of the baseline that have no partner
 * @param added those of the plan that have none
 */
public record Pairing(List<Pair> pairs, List<Step> gone, List<Step> added) {
  private static final int MOST_CANDIDATES = 20;

  public record Pair(Step before, Step after) {}

  /** Equal queries first, then those that are most alike. */
  public static Pairing ofQueries(List<Step> before, List<Step> after) {
    boolean single = before.size() == 1 && after.size() == 1;
    return of(
        before,
        after,
        List.of(
            Step::text,
            // A query that is added can bring a hazard to an old one.
            query ->
                query.flatten().stream()
                    .map(step -> step.with(Fact.HAZARDS, List.of()).toString())
                    .toList(),
            query -> List.of(query.target(), query.get(Fact.ACTION), query.tables()),
            query -> single ? "" : query.target().isEmpty() ? query : query.target(),
            query -> List.of(query.target().isEmpty(), query.tables()),
            query ->
                query.target().isEmpty() && !query.tables().isEmpty()
                    ? query.tables().first()
                    : query));
  }

  /** Pairs those that are left wherever the test holds. */
  public Pairing and(BiPredicate<Step, Step> alike) {
    List<Pair> all = new ArrayList<>(pairs);
    List<Step> left = new ArrayList<>(gone);
    List<Step> fresh = new ArrayList<>();
    for (Step step : added) {
      Step partner =
          left.stream().filter(earlier -> alike.test(earlier, step)).findFirst().orElse(null);
      if (partner == null) {
        fresh.add(step);
      } else {
        left.remove(partner);
        all.add(new Pair(partner, step));
      }
    }
    return new Pairing(all, left, fresh);
  }

  /** Like {@link #of}, for the steps of one kind. */
  public static Pairing among(
      List<Step> before,
      List<Step> after,
      Predicate<Step> wanted,
      List<Function<Step, Object>> keys) {
    return of(
        before.stream().filter(wanted).toList(), after.stream().filter(wanted).toList(), keys);
  }

  public static List<String> without(Collection<String> all, Collection<String> excluded) {
    Set<String> dropped = new HashSet<>(excluded);
    return all.stream().filter(item -> !dropped.contains(item)).toList();
  }

  /** Pairs steps with equal keys, trying each key in turn on those that are left. */
  public static Pairing of(List<Step> before, List<Step> after, List<Function<Step, Object>> keys) {
    List<Pair> pairs = new ArrayList<>();
    List<Step> gone = before;
    List<Step> added = after;
    for (Function<Step, Object> key : keys) {
      Map<Object, Deque<Step>> waiting = new HashMap<>();
      gone.forEach(
          step -> waiting.computeIfAbsent(key.apply(step), unused -> new ArrayDeque<>()).add(step));
      Set<Step> matched = new HashSet<>();
      for (Step step : added) {
        Step partner =
            takeMostAlike(step, waiting.getOrDefault(key.apply(step), new ArrayDeque<>(0)));
        if (partner != null) {
          pairs.add(new Pair(partner, step));
          Collections.addAll(matched, partner, step);
        }
      }
      gone = gone.stream().filter(step -> !matched.contains(step)).toList();
      added = added.stream().filter(step -> !matched.contains(step)).toList();
    }
    return new Pairing(pairs, gone, added);
  }

  /** Of several queries on the same tables, the one that differs in the fewest lines. */
  private static @Nullable Step takeMostAlike(Step step, Deque<Step> candidates) {
    if (!step.is(Kind.QUERY) || candidates.size() < 2) {
      return candidates.poll();
    }
    List<String> own = linesOf(step);
    Step best =
        candidates.stream()
            .limit(MOST_CANDIDATES)
            .min(
                comparing(
                    other ->
                        without(own, linesOf(other)).size() + without(linesOf(other), own).size()))
            .orElseThrow();
    candidates.remove(best);
    return best;
  }

  private static List<String> linesOf(Step query) {
    return query.flatten().stream().map(Step::toString).toList();
  }
}
