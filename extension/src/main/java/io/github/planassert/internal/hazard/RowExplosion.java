package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Shuffle;
import java.util.List;
import java.util.stream.Stream;

/** Rows that are multiplied before a shuffle that does not need them. */
final class RowExplosion {
  private static final int MANY_DISTINCT_AGGREGATES = 4;

  private RowExplosion() {}

  static void find(Plan plan, Operator operator, List<Finding> findings) {
    boolean distinct =
        operator.traits().contains(Operator.Trait.EXPAND)
            && !operator.traits().contains(Operator.Trait.GROUPING_SETS)
            && operator.count() >= MANY_DISTINCT_AGGREGATES;
    if (!(distinct
            || (operator.traits().contains(Operator.Trait.EXPLODE) && isEarly(plan, operator)))
        || !Volumes.carriesLargeTable(operator)) {
      return;
    }
    String tables = String.join(", ", operator.tables());
    findings.add(
        distinct
            ? Finding.at(
                Shapes.above(plan, operator).flatMap(node -> node.location().stream()).findFirst(),
                Hazard.ROW_EXPLOSION,
                tables,
                operator,
                "Spark copies each row of "
                    + tables
                    + " for each of "
                    + operator.count()
                    + " distinct aggregates before it shuffles them",
                "approx_count_distinct, which needs no copies")
            : Finding.at(
                operator.location(),
                Hazard.ROW_EXPLOSION,
                tables,
                operator,
                "the rows of "
                    + tables
                    + " are exploded before the shuffle of a join that does not use the new column",
                "exploding after the join"));
  }

  /**
   * Any filter that is still above the explode is on its column, since Spark moves all others below
   * it.
   */
  private static boolean isEarly(Plan plan, Operator explode) {
    List<Node> above =
        Shapes.above(plan, explode)
            .dropWhile(node -> node.operator().equals("Project"))
            .filter(node -> !Shapes.is(node, Operator.Kind.SORT))
            .limit(2)
            .toList();
    return above.size() == 2
        && above.get(0) instanceof Shuffle shuffle
        && !shuffle.requested()
        && above.get(1) instanceof Join join
        && Stream.concat(shuffle.keys().stream(), Stream.ofNullable(join.condition()))
            .flatMap(key -> key.columns().stream())
            .allMatch(column -> column.table() != null);
  }
}
