package io.github.planassert.internal.baseline;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Call;
import io.github.planassert.plan.Hazard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the differences between two baselines, each under its cause. */
public final class Comparison {
  private static final List<Call.Kind> ACTIONS_BY_COST =
      List.of(Call.Kind.TAKE, Call.Kind.COUNT, Call.Kind.COLLECT);

  private Comparison() {}

  /**
   * The changes, regressions first and among them the largest data; empty only if the two are the
   * same.
   */
  public static List<Change> of(Baseline marked, Baseline markedNow) {
    Baseline stored = marked.unmarked();
    Baseline now = markedNow.unmarked();
    List<Step> before = stored.queries();
    List<Step> after = now.queries();
    Optional<String> renamed = Renaming.between(before, after);
    if (renamed.isPresent()) {
      return List.of(Change.at(before.get(0), Verdict.NEUTRAL, Topic.OTHER, renamed.get()).gone());
    }
    Pairing queries = pair(before, after);
    List<Change> changes = new ArrayList<>();
    Map<Step, Integer> numbers = new HashMap<>();
    for (Pairing.Pair pair : queries.pairs()) {
      int number = numbers.size();
      Stream.of(pair.before(), pair.after())
          .flatMap(query -> query.flatten().stream())
          .forEach(step -> numbers.put(step, number));
      if (!pair.before().text().equals(pair.after().text())) {
        compareQueries(pair.before(), pair.after())
            .forEach(change -> changes.add(change.inQuery(number)));
      }
    }
    queries
        .added()
        .forEach(
            query ->
                changes.add(
                    Change.at(
                        query,
                        Verdict.REGRESSION,
                        Topic.QUERY,
                        isHidden(query)
                            ? "new work outside any plan: " + describe(query)
                            : "new query " + describe(query))));
    queries
        .gone()
        .forEach(
            query ->
                changes.add(
                    Change.at(
                            query,
                            target(query).isEmpty() ? Verdict.IMPROVEMENT : Verdict.NEUTRAL,
                            Topic.QUERY,
                            (isHidden(query) ? "the " : "the query ")
                                + describe(query)
                                + " is gone")
                        .gone()));

    changes.addAll(compareHazards(flatten(before), flatten(after), numbers));
    if (changes.isEmpty() && !stored.text().equals(now.text())) {
      changes.add(
          Change.at(
                  before.get(0),
                  Verdict.NEUTRAL,
                  Topic.OTHER,
                  "the operators are arranged or named differently, with the same joins, scans and shuffles")
              .gone());
    }
    return Causes.of(changes).stream()
        .sorted(comparing(Change::verdict).thenComparing(comparing(Change::bytes).reversed()))
        .toList();
  }

  /** Equal queries first, then those that are most alike. */
  static Pairing pair(List<Step> before, List<Step> after) {
    boolean single = before.size() == 1 && after.size() == 1;
    return Pairing.of(
        before,
        after,
        List.of(
            Step::text,
            query -> List.of(target(query), query.get(Fact.ACTION), query.tables()),
            query -> single ? "" : target(query).isEmpty() ? query : target(query),
            query ->
                target(query).isEmpty() ? List.of("", query.tables()) : List.of(query.tables()),
            query ->
                target(query).isEmpty() && !query.tables().isEmpty()
                    ? query.tables().first()
                    : query));
  }

  private static List<Change> compareQueries(Step beforeQuery, Step afterQuery) {
    List<Step> before = beforeQuery.flatten();
    List<Step> after = afterQuery.flatten();
    JoinChanges joins =
        new JoinChanges(
            before.stream().filter(Step::isJoin).toList(),
            after.stream().filter(Step::isJoin).toList());
    List<Change> changes = new ArrayList<>(joins.changes());
    changes.addAll(ScanChanges.between(before, after));
    changes.addAll(OperatorChanges.between(before, after, joins::accountsFor));
    changes.addAll(RddChanges.between(before, after));
    changes.addAll(StreamChanges.between(beforeQuery, afterQuery));
    Pairing caches =
        Pairing.among(
            before, after, step -> step.is(Kind.CACHE), List.of(Step::name, unused -> ""));
    caches
        .gone()
        .forEach(
            cache ->
                changes.add(
                    Change.at(
                        afterQuery,
                        Verdict.REGRESSION,
                        Topic.CACHE,
                        cache.name() + " is no longer read from a cache")));
    caches
        .added()
        .forEach(
            cache ->
                changes.add(
                    Change.at(
                        afterQuery,
                        Verdict.IMPROVEMENT,
                        Topic.CACHE,
                        cache.name() + " is now read from a cache")));
    Call.Kind was = beforeQuery.one(Fact.ACTION).orElse(null);
    Call.Kind now = afterQuery.one(Fact.ACTION).orElse(null);
    if (was != null && now != null && was != now) {
      changes.add(
          Change.at(
              afterQuery,
              Verdict.of(ACTIONS_BY_COST.indexOf(was), ACTIONS_BY_COST.indexOf(now)),
              Topic.QUERY,
              JoinChanges.names(afterQuery.tables())
                  + ": the "
                  + Fact.word(was)
                  + " became a "
                  + Fact.word(now)));
    }
    return changes;
  }

  private static List<Change> compareHazards(
      List<Step> before, List<Step> after, Map<Step, Integer> queries) {
    List<Change> changes = new ArrayList<>();
    for (Hazard hazard : Hazard.values()) {
      Pairing places =
          Pairing.among(
              before,
              after,
              step -> step.get(Fact.HAZARDS).contains(hazard),
              List.of(Step::tables));
      places
          .added()
          .forEach(
              step ->
                  changes.add(
                      Change.at(
                              step,
                              Verdict.REGRESSION,
                              Topic.HAZARD,
                              JoinChanges.names(step.tables()) + ": new hazard " + hazard)
                          .about(hazard.name())
                          .inQuery(queries.getOrDefault(step, -1))));
      places
          .gone()
          .forEach(
              step ->
                  changes.add(
                      Change.at(
                              step,
                              Verdict.IMPROVEMENT,
                              Topic.HAZARD,
                              JoinChanges.names(step.tables())
                                  + ": the hazard "
                                  + hazard
                                  + " is gone")
                          .about(hazard.name())
                          .inQuery(queries.getOrDefault(step, -1))
                          .gone()));
    }
    return changes;
  }

  private static List<Step> flatten(List<Step> queries) {
    return queries.stream().flatMap(query -> query.flatten().stream()).toList();
  }

  private static boolean isHidden(Step query) {
    return query.children().get(0).is(Kind.HIDDEN);
  }

  private static String target(Step query) {
    Step top = query.children().get(0);
    return top.is(Kind.WRITE) ? top.name() : "";
  }

  private static String describe(Step query) {
    return isHidden(query)
        ? Words.list(query.children().get(0).get(Fact.OF))
        : "on "
            + (query.flatten().stream().anyMatch(step -> step.is(Kind.RDD))
                ? "an RDD"
                : JoinChanges.names(query.tables()))
            + (target(query).isEmpty() ? "" : " that writes " + target(query));
  }
}
