package io.github.planassert.internal.baseline;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Shuffle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts each change beneath the one that explains it, so that one cause is one entry and is judged
 * as a whole.
 */
final class Causes {
  private static final Set<Topic> WORK =
      EnumSet.of(
          Topic.JOIN,
          Topic.JOIN_COUNT,
          Topic.SCAN,
          Topic.SHUFFLE,
          Topic.OPERATOR,
          Topic.COLUMNS,
          Topic.RUNTIME_FILTER,
          Topic.DYNAMIC_PRUNING,
          Topic.REUSE,
          Topic.OTHER);
  private static final Set<Topic> FILTERS =
      EnumSet.of(Topic.PUSHDOWN, Topic.PRUNING, Topic.DYNAMIC_PRUNING, Topic.RUNTIME_FILTER);

  /** The hazards that span the queries of a job. */
  private static final Set<String> OF_JOBS =
      Stream.of(
              Hazard.RECOMPUTED,
              Hazard.ACTION_IN_LOOP,
              Hazard.UNUSED_CACHE,
              Hazard.COLLECT_TO_DRIVER,
              Hazard.PLAN_EXPLOSION)
          .map(Hazard::name)
          .collect(toSet());

  private Causes() {}

  static List<Change> of(List<Change> changes) {
    Deque<Change> rest =
        new ArrayDeque<>(changes.stream().sorted(comparing(Causes::precedence)).toList());
    List<Change> causes = new ArrayList<>();
    while (!rest.isEmpty()) {
      Change cause = rest.remove();
      // A dropped cache or a loop shows in each of its queries.
      boolean spreads =
          cause.topic() == Topic.CACHE
              || (cause.topic() == Topic.HAZARD && OF_JOBS.contains(cause.detail()));
      List<Change> twins =
          rest.stream()
              .filter(
                  other ->
                      other.text().equals(cause.text()) && (spreads || isSameLine(cause, other)))
              .toList();
      Set<Integer> queries =
          Stream.concat(Stream.of(cause), twins.stream()).map(Change::query).collect(toSet());
      List<Change> effects =
          rest.stream()
              .filter(
                  effect ->
                      !twins.contains(effect)
                          && (queries.contains(effect.query()) || (spreads && effect.query() < 0))
                          && explains(cause, effect))
              .toList();
      Set<Change> taken = Collections.newSetFromMap(new IdentityHashMap<>());
      Stream.concat(twins.stream(), effects.stream()).forEach(taken::add);
      rest.removeIf(taken::contains);
      causes.add(cause.explaining(effects));
    }
    return causes;
  }

  /** What several queries of a job are built on shows in each. */
  private static boolean isSameLine(Change one, Change other) {
    return one.query() != other.query()
        && one.location().isPresent()
        && one.location().equals(other.location());
  }

  private static int precedence(Change change) {
    boolean worse = change.verdict() == Verdict.REGRESSION;
    return switch (change.topic()) {
      case HAZARD ->
          worse
              ? (change.detail().equals(Hazard.RECOMPUTED.name()) ? 3 : 0)
              : change.detail().equals(Hazard.UNUSED_CACHE.name())
                      || change.detail().equals(Hazard.BLOCKED_FILTER.name())
                  ? 1
                  : 4;
      case CACHE -> worse ? 2 : 5;
      case JOIN_COUNT -> 6;
      case PUSHDOWN, PRUNING -> 7;
      case JOIN -> 8;
      case REUSE, STATE -> 9;
      default -> worse ? 10 : 11;
    };
  }

  private static boolean explains(Change cause, Change effect) {
    boolean worse = cause.verdict() == Verdict.REGRESSION;
    if (effect.topic() == Topic.HAZARD) {
      // No improvement explains a new hazard away.
      return cause.topic() == Topic.CACHE && (worse || effect.verdict() != Verdict.REGRESSION);
    }
    boolean related = !Collections.disjoint(cause.tables(), effect.tables());
    return switch (cause.topic()) {
      case CACHE ->
          WORK.contains(effect.topic())
              || FILTERS.contains(effect.topic())
              || effect.topic() == Topic.BUCKETS;
      case HAZARD ->
          related
              && (comesWith(Hazard.valueOf(cause.detail())).contains(effect.topic())
                  || (worse && effect.verdict() != Verdict.REGRESSION));
      case JOIN_COUNT ->
          related
              && (effect.topic() == Topic.DYNAMIC_PRUNING
                  || effect.topic() == Topic.RUNTIME_FILTER
                  || (effect.verdict() == cause.verdict()
                      && (effect.topic() == Topic.SCAN || effect.topic() == Topic.COLUMNS))
                  || (worse
                      && effect.topic() == Topic.SHUFFLE
                      && effect.verdict() != Verdict.REGRESSION));
      case PUSHDOWN, PRUNING ->
          effect.topic() == Topic.RUNTIME_FILTER
              || (effect.topic() == Topic.DYNAMIC_PRUNING && effect.verdict() == cause.verdict())
              || (effect.topic() == Topic.COLUMNS
                  && related
                  && effect.verdict() != Verdict.REGRESSION
                  && !effect.detail().isEmpty());
      case JOIN ->
          related
              && (isPlumbing(effect)
                  || (effect.topic() == Topic.DYNAMIC_PRUNING
                      && (worse || effect.verdict() != Verdict.REGRESSION)));
      case REUSE ->
          related
              && effect.verdict() == Verdict.REGRESSION
              && (effect.topic() == Topic.SCAN || effect.topic() == Topic.SHUFFLE);
      case STATE -> effect.topic() == Topic.QUERY && effect.verdict() == Verdict.NEUTRAL;
      default ->
          worse
              && related
              && effect.verdict() != Verdict.REGRESSION
              && (effect.topic() == Topic.SHUFFLE || effect.topic() == Topic.OPERATOR);
    };
  }

  /** What comes and goes with the way in which a join partitions its rows. */
  private static boolean isPlumbing(Change effect) {
    boolean requested =
        effect
            .live()
            .filter(live -> live.node() instanceof Shuffle shuffle && shuffle.requested())
            .isPresent();
    return effect.topic() == Topic.RUNTIME_FILTER
        || effect.topic() == Topic.BUCKETS
        || (effect.topic() == Topic.SHUFFLE && !requested);
  }

  /** What changes when a hazard appears, or when its Try is followed. */
  private static Set<Topic> comesWith(Hazard hazard) {
    return switch (hazard) {
      case SMALL_FILES, SINGLE_TASK -> EnumSet.of(Topic.SHUFFLE, Topic.OPERATOR);
      case BLOCKED_FILTER ->
          EnumSet.of(
              Topic.PUSHDOWN,
              Topic.PRUNING,
              Topic.COLUMNS,
              Topic.OPERATOR,
              Topic.CACHE,
              Topic.RUNTIME_FILTER);
      case LOST_BUCKETING -> EnumSet.of(Topic.BUCKETS, Topic.SHUFFLE);
      case CARTESIAN_PRODUCT,
          NESTED_LOOP_JOIN,
          OVERSIZED_BROADCAST,
          IGNORED_HINT,
          UNKNOWN_SIZE,
          ROW_EXPLOSION ->
          WORK;
      case ACTION_IN_LOOP, COLLECT_TO_DRIVER, PLAN_EXPLOSION ->
          Stream.of(WORK, FILTERS, Set.of(Topic.QUERY)).flatMap(Set::stream).collect(toSet());
      case RECOMPUTED, UNUSED_CACHE ->
          Stream.of(WORK, FILTERS, Set.of(Topic.CACHE, Topic.QUERY))
              .flatMap(Set::stream)
              .collect(toSet());
      case SCHEMA_INFERENCE -> Set.of();
    };
  }
}
