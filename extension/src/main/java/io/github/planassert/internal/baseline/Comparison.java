package io.github.planassert.internal.baseline;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.baseline.Step.Fact;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Hazard;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists each difference between two baselines by itself, so that none can hide another. */
public final class Comparison {
  private static final Map<Fact, Topic> SAVINGS =
      new EnumMap<>(
          Map.of(
              Fact.PUSHES,
              Topic.PUSHDOWN,
              Fact.PRUNES,
              Topic.PRUNING,
              Fact.PRUNES_DYNAMICALLY,
              Topic.DYNAMIC_PRUNING,
              Fact.BUCKETS,
              Topic.BUCKETS));
  private static final Set<String> COSTLY =
      Set.of(Step.SHUFFLE, Step.BROADCAST, Step.SORT, "Window", "Aggregate");

  private final List<Change> changes = new ArrayList<>();

  private Comparison() {}

  /** The changes, regressions first; empty only if the two are the same. */
  public static List<Change> of(List<Step> before, List<Step> after) {
    Comparison comparison = new Comparison();
    boolean single = before.size() == 1 && after.size() == 1;
    Pairing queries =
        Pairing.of(
            before,
            after,
            List.of(
                query -> BaselineFormat.print(List.of(query)),
                query -> List.of(target(query), query.tables()),
                query -> single ? "" : target(query).isEmpty() ? query : target(query),
                query -> target(query).isEmpty() ? "" : query.tables()));
    queries.pairs().forEach(pair -> comparison.compareQueries(pair.before(), pair.after()));
    queries
        .added()
        .forEach(
            query ->
                comparison.add(
                    Verdict.REGRESSION, Topic.OTHER, "new query " + describe(query), query));
    queries
        .gone()
        .forEach(
            query ->
                comparison.add(
                    target(query).isEmpty() ? Verdict.IMPROVEMENT : Verdict.NEUTRAL,
                    Topic.OTHER,
                    "the query " + describe(query) + " is gone",
                    null));
    return comparison.changes.stream().sorted(comparing(Change::verdict)).toList();
  }

  /** A unified diff of the two texts, without the file names. */
  public static String diff(String before, String after) {
    List<String> original = before.lines().toList();
    return UnifiedDiffUtils.generateUnifiedDiff(
            "baseline", "plan", original, DiffUtils.diff(original, after.lines().toList()), 2)
        .stream()
        .collect(joining("\n"));
  }

  private void compareQueries(Step beforeQuery, Step afterQuery) {
    if (BaselineFormat.print(List.of(beforeQuery))
        .equals(BaselineFormat.print(List.of(afterQuery)))) {
      return;
    }
    int known = changes.size();
    List<Step> before = beforeQuery.flatten();
    List<Step> after = afterQuery.flatten();
    JoinChanges joins = new JoinChanges(only(before, Step::isJoin), only(after, Step::isJoin));
    changes.addAll(joins.changes());
    Pairing scans =
        pair(
            before,
            after,
            step -> step.kind().equals(Step.SCAN),
            List.of(
                Step::toString,
                scan -> List.of(scan.subject(), scan.get(Fact.READS)),
                Step::subject));
    compareReuse(before, after, scans);
    compareScans(scans);
    compareOperators(
        pair(
            before,
            after,
            step -> COSTLY.contains(step.kind()) && !joins.accountsFor(step),
            List.of(
                step -> List.of(step.toString(), step.tables()),
                Step::toString,
                step -> List.of(step.kind(), step.tables()))));
    pair(before, after, step -> step.kind().equals(Step.CACHE), List.of(Step::subject))
        .gone()
        .forEach(
            cache ->
                add(
                    Verdict.REGRESSION,
                    Topic.CACHE,
                    cache.subject() + " is no longer read from a cache",
                    afterQuery));
    compareHazards(before, after);
    if (changes.size() == known) {
      add(
          Verdict.NEUTRAL,
          Topic.OTHER,
          "the operators are arranged or named differently, with the same joins, scans and shuffles",
          null);
    }
  }

  private void compareScans(Pairing scans) {
    for (Pairing.Pair pair : scans.pairs()) {
      Step scan = pair.after();
      SAVINGS.forEach(
          (fact, topic) -> {
            String saving =
                topic == Topic.PRUNING
                    ? "partition pruning"
                    : topic.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            without(pair.before().get(fact), scan.get(fact))
                .forEach(
                    column ->
                        changes.add(
                            new Change(
                                Verdict.REGRESSION,
                                topic,
                                scan.subject() + ": lost " + saving + " on " + column,
                                scan,
                                column)));
            without(scan.get(fact), pair.before().get(fact))
                .forEach(
                    column ->
                        add(
                            Verdict.IMPROVEMENT,
                            Topic.OTHER,
                            scan.subject() + ": gained " + saving + " on " + column,
                            scan));
          });
      List<String> more = without(scan.get(Fact.READS), pair.before().get(Fact.READS));
      List<String> fewer = without(pair.before().get(Fact.READS), scan.get(Fact.READS));
      if (!more.isEmpty()) {
        changes.add(
            new Change(
                Verdict.REGRESSION,
                Topic.COLUMNS,
                scan.subject()
                    + ": reads "
                    + Words.count(more.size(), "more column")
                    + ": "
                    + Words.list(more),
                scan,
                more.get(0)));
      }
      if (!fewer.isEmpty()) {
        add(
            Verdict.IMPROVEMENT,
            Topic.OTHER,
            scan.subject() + ": no longer reads " + Words.list(fewer),
            scan);
      }
    }
    scans
        .added()
        .forEach(
            scan -> add(Verdict.REGRESSION, Topic.OTHER, "new scan of " + scan.subject(), scan));
    scans
        .gone()
        .forEach(
            scan ->
                add(
                    Verdict.IMPROVEMENT,
                    Topic.OTHER,
                    "a scan of " + scan.subject() + " is gone",
                    null));
  }

  /** Reuse is lost where a reused exchange is gone and its tables are scanned again. */
  private void compareReuse(List<Step> before, List<Step> after, Pairing scans) {
    pair(
            before,
            after,
            step -> step.kind().equals(Step.REUSED),
            List.of(Step::toString, Step::tables))
        .gone()
        .stream()
        .collect(toMap(Step::toString, step -> step, (first, second) -> first, LinkedHashMap::new))
        .values()
        .forEach(
            reused ->
                scans.added().stream()
                    .filter(scan -> reused.tables().contains(scan.subject()))
                    .findFirst()
                    .ifPresent(
                        scan ->
                            add(
                                Verdict.REGRESSION,
                                Topic.REUSE,
                                JoinChanges.names(reused.tables())
                                    + ": lost reuse of its "
                                    + reused.subject().toLowerCase(Locale.ROOT),
                                scan)));
  }

  private void compareOperators(Pairing operators) {
    operators
        .added()
        .forEach(
            step ->
                add(
                    Verdict.REGRESSION,
                    step.kind().equals(Step.SHUFFLE) ? Topic.SHUFFLE : Topic.OTHER,
                    JoinChanges.names(step.tables()) + ": new " + lowerFirst(step),
                    step));
    operators
        .gone()
        .forEach(
            step ->
                add(
                    Verdict.IMPROVEMENT,
                    Topic.OTHER,
                    JoinChanges.names(step.tables()) + ": the " + lowerFirst(step) + " is gone",
                    null));
    operators.pairs().stream()
        .filter(
            pair ->
                !pair.before().get(Fact.BY).equals(pair.after().get(Fact.BY))
                    || !pair.before().subject().equals(pair.after().subject()))
        .forEach(
            pair ->
                add(
                    Verdict.NEUTRAL,
                    Topic.OTHER,
                    JoinChanges.names(pair.after().tables())
                        + ": the "
                        + lowerFirst(pair.before())
                        + " became a "
                        + lowerFirst(pair.after()),
                    pair.after()));
  }

  private void compareHazards(List<Step> before, List<Step> after) {
    for (Hazard hazard : Hazard.values()) {
      Pairing places =
          pair(
              before,
              after,
              step -> step.get(Fact.HAZARDS).contains(hazard.name()),
              List.of(Step::tables));
      places
          .added()
          .forEach(
              step ->
                  changes.add(
                      new Change(
                          Verdict.REGRESSION,
                          Topic.HAZARD,
                          JoinChanges.names(step.tables()) + ": new hazard " + hazard,
                          step,
                          hazard.name())));
      places
          .gone()
          .forEach(
              step ->
                  add(
                      Verdict.IMPROVEMENT,
                      Topic.OTHER,
                      JoinChanges.names(step.tables()) + ": the hazard " + hazard + " is gone",
                      null));
    }
  }

  private void add(Verdict verdict, Topic topic, String text, @Nullable Step step) {
    changes.add(new Change(verdict, topic, text, step, ""));
  }

  private static Pairing pair(
      List<Step> before,
      List<Step> after,
      Predicate<Step> wanted,
      List<Function<Step, Object>> keys) {
    return Pairing.of(only(before, wanted), only(after, wanted), keys);
  }

  private static List<Step> only(List<Step> steps, Predicate<Step> wanted) {
    return steps.stream().filter(wanted).toList();
  }

  private static List<String> without(List<String> all, List<String> excluded) {
    Set<String> dropped = new HashSet<>(excluded);
    return all.stream().filter(item -> !dropped.contains(item)).toList();
  }

  private static String target(Step query) {
    Step top = query.children().get(0);
    return top.kind().equals(Step.WRITE) ? top.subject() : "";
  }

  private static String describe(Step query) {
    return "on "
        + JoinChanges.names(query.tables())
        + (target(query).isEmpty() ? "" : " that writes " + target(query));
  }

  private static String lowerFirst(Step step) {
    return step.kind().toLowerCase(Locale.ROOT) + step.caption().substring(step.kind().length());
  }
}
