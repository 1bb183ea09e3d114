package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.places.UserFrames;
import java.util.List;

/**
 * A place in a query where the code's plan ends: an input that the test built, or a leaf that
 * cannot be planned or named as it is.
 *
 * @param uses the calls that took its rows, the first one first, while it is the leftmost input of
 *     their results
 * @param aliases the aliases and views directly around it, outermost first
 */
record Boundary(SparkObject node, boolean isInput, List<Use> uses, List<SparkObject> aliases) {
  /**
   * A call that took rows.
   *
   * @param operand 0 for the Dataset that was called, 1 for the other one, and -1 if that is not
   *     known
   */
  record Use(UserFrames call, int operand) {}

  /**
   * Equal for the copies that Spark makes of it in a self-join, and for all readers of a folder.
   */
  Object identity() {
    if (!isInput && Tables.isNameless(node)) {
      return Tables.of(node).orElseThrow().fullName();
    }
    return Places.of(core(node)).<Object>map(made -> made).orElseGet(() -> core(node).value());
  }

  /** Lower for one that was made earlier. */
  long order() {
    return Places.of(core(node)).map(Places.Made::order).orElse(Long.MIN_VALUE);
  }

  List<String> columns() {
    return node.list("output").stream().map(column -> column.string("name")).toList();
  }

  /** What lies under any aliases and views. */
  static SparkObject core(SparkObject node) {
    return node.isAny("SubqueryAlias", "View") ? core(node.get("child")) : node;
  }
}
