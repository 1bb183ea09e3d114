package io.github.planassert.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One operator of a plan. Adaptive, stage and code generation wrappers are left out, and reused
 * work appears in full wherever it is used; {@link Plan#work()} lists it once. A node equals only
 * itself. Its accessors are API, and its constructor is not.
 */
public sealed interface Node permits Join, Input, Shared, Write, Operator {
  /** Spark's class name without {@code Exec}, such as {@code SortMergeJoin}. */
  String operator();

  /** The operators that feed this one, followed by its subqueries. */
  List<Node> children();

  /** One line that says what this operator does. */
  String describe();

  /** The line of the user's code or SQL that asked for it; empty where that is not certain. */
  Optional<Location> location();

  /** The children whose rows flow into this operator: all but the subqueries. */
  default List<Node> feeders() {
    return children().stream().filter(child -> !(child instanceof Subquery)).toList();
  }

  /** The scans and cache reads whose rows flow into this operator, from left to right. */
  default List<Input> inputs() {
    List<Input> found = new ArrayList<>();
    collectInputs(this, found);
    return found;
  }

  /** The names of the tables whose rows flow into this operator, from left to right. */
  default List<String> tables() {
    return inputs().stream().map(Input::name).distinct().toList();
  }

  private static void collectInputs(Node node, List<Input> found) {
    if (node instanceof Input input) {
      found.add(input);
      return;
    }
    for (Node child : node.children()) {
      if (!(child instanceof Subquery)) {
        collectInputs(child, found);
      }
    }
  }
}
