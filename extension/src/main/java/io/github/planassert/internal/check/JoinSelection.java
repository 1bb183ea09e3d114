package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.AbsenceDiagnosis;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.SizeDoubts;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Column;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/** Selects the joins of a plan. A selection that matches nothing fails and lists what exists. */
public final class JoinSelection {
  private JoinSelection() {}

  public static List<Join> using(Plan plan, JoinStrategy strategy) {
    String expected = article(strategy);
    List<Join> found =
        plan.nodes(Join.class).stream().filter(join -> join.strategy() == strategy).toList();
    boolean proved = found.stream().anyMatch(join -> SizeDoubts.inStrategyOf(plan, join).isEmpty());
    Check.of(plan, expected, proved ? RestsOn.NO_SIZE : RestsOn.STRATEGIES)
        .provedByOneNode()
        .require();
    if (found.isEmpty()) {
      Explanation why =
          Explanation.ofEach(plan.joins(), join -> new JoinDiagnosis(plan, join).whyNot(strategy));
      throw Unmet.of(
          plan,
          expected,
          "the plan has none",
          plan.joins(),
          plan.joins().isEmpty()
              ? AbsenceDiagnosis.whyNoJoin(plan)
              : why.and(AbsenceDiagnosis.whyHidden(plan)));
    }
    return found;
  }

  public static List<Join> between(Plan plan, Object oneTable, Object otherTable) {
    TableArgument one = TableArgument.of(plan, oneTable);
    TableArgument other = TableArgument.of(plan, otherTable);
    BiPredicate<Node, Node> meet = (first, second) -> one.feeds(first) && other.feeds(second);
    return requireAny(
        plan,
        "a join of " + one + " with " + other,
        join ->
            meet.test(join.left().node(), join.right().node())
                || meet.test(join.right().node(), join.left().node()),
        Join::name);
  }

  public static List<Join> on(Plan plan, String[] columns) {
    Unmet.requireArguments("joinOn", columns);
    return requireAny(
        plan,
        "a join on " + String.join(", ", columns),
        join -> Arrays.stream(columns).allMatch(name -> hasColumn(plan, join.keyColumns(), name)),
        join -> "on " + join.keyColumns().stream().map(Column::qualified).toList());
  }

  public static boolean hasColumn(Plan plan, List<Column> columns, String name) {
    return columns.stream()
        .flatMap(column -> column.spellings().stream())
        .anyMatch(spelling -> plan.settings().sameName(spelling, name.replace("`", "")));
  }

  /** Such as "a sort-merge join". */
  public static String article(JoinStrategy strategy) {
    return strategy == JoinStrategy.OTHER
        ? "a join of another strategy"
        : "a " + strategy.label() + (strategy == JoinStrategy.CARTESIAN_PRODUCT ? "" : " join");
  }

  private static List<Join> requireAny(
      Plan plan, String expected, Predicate<Join> wanted, Function<Join, String> describe) {
    List<Join> found = plan.nodes(Join.class).stream().filter(wanted).toList();
    if (found.isEmpty()) {
      Explanation others =
          Explanation.of(
              "its joins are "
                  + Words.list(plan.joins().stream().map(describe).distinct().toList()),
              "selecting one of those");
      throw Unmet.of(
          plan,
          expected,
          "the plan has none",
          plan.joins(),
          plan.joins().isEmpty()
              ? AbsenceDiagnosis.whyNoJoin(plan)
              : others.and(AbsenceDiagnosis.whyHidden(plan)));
    }
    return found;
  }
}
