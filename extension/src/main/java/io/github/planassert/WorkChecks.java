package io.github.planassert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.diagnosis.AbsenceDiagnosis;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.FixtureSizes;
import io.github.planassert.internal.diagnosis.Hazards;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.ShuffleDiagnosis;
import io.github.planassert.internal.spark.SparkVersion;
import io.github.planassert.internal.spark.read.OperatorNames;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Column;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shared;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Subquery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks that count a plan's work, or rule some of it out. */
final class WorkChecks {
  private WorkChecks() {}

  static void doesNotUse(Plan plan, JoinStrategy[] strategies) {
    Unmet.requireArguments("doesNotUse", strategies);
    String expected =
        "no "
            + Arrays.stream(strategies).map(JoinStrategy::label).collect(joining(" or "))
            + " join";
    List<JoinStrategy> unwanted = List.of(strategies);
    // No size turns a join on equality keys into a nested loop, or the reverse.
    Certainty.require(
        plan,
        expected,
        plan.joins().stream()
            .filter(
                join ->
                    unwanted.stream()
                        .anyMatch(
                            strategy ->
                                strategy.needsEqualityKeys() == join.hasEqualityKeys()
                                    || join.type() == JoinType.LEFT_SINGLE))
            .flatMap(join -> FixtureSizes.inChoiceOf(plan, join).stream())
            .findFirst());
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
    Certainty.requireWholeView(plan, expected);
  }

  static void hasJoinCount(Plan plan, @Nullable JoinStrategy strategy, int count) {
    String expected = Words.count(count, strategy == null ? "join" : strategy.label() + " join");
    Certainty.requireWholeView(plan, expected);
    // Whatever the strategies, the joins are the same ones, unless reuse can merge some.
    boolean repeats =
        plan.nodes(Join.class).stream().map(Join::tables).distinct().count()
            < plan.nodes(Join.class).size();
    Certainty.require(
        plan,
        expected,
        strategy != null || repeats ? FixtureSizes.inAnyChoice(plan) : Optional.empty());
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

  static void hasShuffles(Plan plan, int least, int most) {
    String expected =
        most == 0 ? "no shuffle" : (least == most ? "" : "at most ") + Words.count(most, "shuffle");
    Certainty.require(plan, expected, FixtureSizes.inAmountOfWork(plan));
    List<Shuffle> found = plan.shuffles();
    if (found.size() > most) {
      throw Unmet.of(
          plan, expected, "the plan has " + found.size(), found, ShuffleDiagnosis.why(plan, found));
    }
    Certainty.requireWholeView(plan, expected);
    if (found.size() < least) {
      throw Unmet.of(
          plan, expected, "the plan has " + found.size(), found, ShuffleDiagnosis.whyFewer(plan));
    }
  }

  static void shufflesOn(Plan plan, String[] columns) {
    Unmet.requireArguments("shufflesOn", columns);
    String expected = "a shuffle on " + String.join(", ", columns);
    Certainty.require(plan, expected, FixtureSizes.inAnyChoice(plan));
    Predicate<Shuffle> matches =
        shuffle -> {
          List<Column> keys =
              shuffle.keys().stream().flatMap(key -> key.columns().stream()).toList();
          return Arrays.stream(columns).allMatch(name -> JoinSelection.hasColumn(plan, keys, name))
              && keys.stream()
                  .allMatch(
                      key ->
                          Arrays.stream(columns)
                              .anyMatch(name -> JoinSelection.hasColumn(plan, List.of(key), name)));
        };
    if (plan.nodes(Shuffle.class).stream().noneMatch(matches)) {
      throw Unmet.of(
          plan,
          expected,
          "no shuffle has exactly those keys",
          plan.shuffles(),
          ShuffleDiagnosis.why(plan, plan.shuffles())
              .withoutTries()
              .or(ShuffleDiagnosis.whyFewer(plan)));
    }
  }

  static void reusesExchange(Plan plan) {
    String expected = "a reused shuffle or broadcast";
    Certainty.require(plan, expected, FixtureSizes.inAnyChoice(plan));
    if (plan.nodes().stream()
        .noneMatch(node -> plan.isReused(node) && !(node instanceof Subquery))) {
      throw Unmet.of(
          plan,
          expected,
          "the plan has none",
          plan.work(Shared.class),
          ShuffleDiagnosis.whyNoReuse(plan));
    }
  }

  static void readsFromCache(Plan plan) {
    if (plan.nodes(CacheRead.class).isEmpty()) {
      throw Unmet.of(
          plan,
          "a read from a cache",
          "the plan has none",
          plan.scans(),
          AbsenceDiagnosis.whyNoCache(plan));
    }
  }

  static List<Scan> scansOf(Plan plan, Object argument) {
    TableArgument table = TableArgument.of(plan, argument);
    List<Scan> found = plan.nodes(Scan.class).stream().filter(table::isReadBy).toList();
    if (found.isEmpty()) {
      throw Unmet.of(
          plan,
          "a scan of " + table,
          "the plan has none",
          plan.work(CacheRead.class),
          AbsenceDiagnosis.whyNoScan(plan, table.toString()));
    }
    if (table.hasUnreadMention()) {
      Certainty.requireWholeView(plan, "to check every scan of " + table);
    }
    return found;
  }

  static void hasScanCount(Plan plan, @Nullable Object argument, int count) {
    TableArgument table = argument == null ? null : TableArgument.of(plan, argument);
    String expected = Words.count(count, "scan") + (table == null ? "" : " of " + table);
    Certainty.requireWholeView(plan, expected);
    Certainty.require(plan, expected, FixtureSizes.inScanCount(plan));
    List<Scan> found = table == null ? plan.scans() : scansThatRun(plan, table);
    if (found.size() != count) {
      Explanation listed =
          Explanation.because(
              found.isEmpty()
                  ? "the plan has no such scan"
                  : "it scans " + Words.list(found.stream().map(Scan::name).toList()));
      boolean repeated = found.stream().map(Scan::name).distinct().count() < found.size();
      throw Unmet.of(
          plan,
          expected,
          "the plan has " + found.size(),
          found,
          listed.and(
              found.size() < count
                  ? AbsenceDiagnosis.whyFewer(plan)
                  : repeated ? ShuffleDiagnosis.whyNoReuse(plan) : Explanation.NONE));
    }
  }

  static void containsOperator(Plan plan, String given, boolean wanted) {
    String name = OperatorNames.withoutExec(given);
    String expected = (wanted ? "an operator " : "no operator ") + name;
    List<Node> found = plan.nodes().stream().filter(OperatorNames.matching(name)).toList();
    Explanation present =
        Explanation.because(
            "the plan's operators are "
                + Words.list(plan.nodes().stream().map(Node::operator).distinct().toList(), 30));
    OperatorNames.Standing standing =
        found.isEmpty() ? OperatorNames.standingOf(name) : OperatorNames.Standing.OPERATOR;
    if (standing == OperatorNames.Standing.UNKNOWN) {
      throw Unmet.of(
          plan,
          expected,
          "Spark " + SparkVersion.text() + " has no operator of that name",
          List.of(),
          present.and(
              Explanation.remedy(
                  "the operator's class name without Exec, in its own letter case")));
    }
    if (standing == OperatorNames.Standing.WRAPPER) {
      throw Unmet.of(
          plan,
          expected,
          "cannot tell",
          List.of(),
          Explanation.of(
              name
                  + " is a wrapper that comes and goes as a plan runs, so plans are read without it",
              "a check on the work itself, such as reusesExchange() or handlesSkew()"));
    }
    Certainty.require(
        plan,
        expected,
        name.matches(".*(Join|Exchange|Product|Broadcast.*|Subquery)|Sort")
            ? FixtureSizes.inAmountOfWork(plan)
            : Optional.empty());
    if (found.isEmpty() == wanted) {
      throw Unmet.of(
          plan,
          expected,
          "the plan has " + (wanted ? "none" : found.size()),
          found,
          wanted
              ? present.and(AbsenceDiagnosis.whyHidden(plan))
              : Explanation.ofEach(found, node -> ShuffleDiagnosis.whyPresent(plan, node)));
    }
    if (!wanted) {
      Certainty.requireWholeView(plan, expected);
    }
  }

  static void hasNoHazards(Plan plan, List<Hazard> allowed) {
    String expected = "no hazards" + (allowed.isEmpty() ? "" : " except " + Words.list(allowed));
    Certainty.require(plan, expected, BroadcastChecks.doubtAboutSizes(plan));
    List<Finding> found =
        Hazards.in(plan).stream().filter(finding -> !allowed.contains(finding.hazard())).toList();
    if (!found.isEmpty()) {
      Explanation why = Explanation.ofEach(found, finding -> finding.explanation().get());
      throw Unmet.of(
          plan,
          expected,
          "the plan has "
              + Words.list(
                  found.stream()
                      .map(finding -> finding.hazard() + " (" + finding.subject() + ")")
                      .distinct()
                      .toList(),
                  6),
          found.stream().map(Finding::node).toList(),
          why.and(
              Explanation.remedy(
                  "hasNoHazardsExcept("
                      + Words.list(
                          Stream.concat(allowed.stream(), found.stream().map(Finding::hazard))
                              .distinct()
                              .toList())
                      + "), if it is harmless here")));
    }
    Certainty.requireWholeView(plan, expected);
  }

  /** A scan that runs once for two aliases counts for each of them. */
  private static List<Scan> scansThatRun(Plan plan, TableArgument table) {
    List<Scan> found = new ArrayList<>();
    collectScans(plan.root(), table, new HashSet<>(), found);
    return found;
  }

  private static void collectScans(
      Node node, TableArgument table, Set<Integer> counted, List<Scan> found) {
    if (node instanceof Shared shared && counted.contains(shared.workId())) {
      return;
    }
    int before = found.size();
    if (node instanceof Scan scan && table.isReadBy(scan)) {
      found.add(scan);
    }
    node.children().forEach(child -> collectScans(child, table, counted, found));
    if (node instanceof Shared shared && found.size() > before) {
      counted.add(shared.workId());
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
