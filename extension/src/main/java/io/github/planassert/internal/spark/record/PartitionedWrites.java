package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the partition columns of a write whose values differ from row to row. */
final class PartitionedWrites {
  private PartitionedWrites() {}

  /**
   * The columns, each under all the names that it has had.
   *
   * @param rows the analyzed plan of the query that writes
   * @param ofFormat the table's partition columns, if that query is a table format's
   */
  static List<Column> of(SparkObject rows, Optional<List<String>> ofFormat) {
    if (ofFormat.isEmpty() && !rows.is("V1WriteCommand")) {
      return List.of();
    }
    List<String> names =
        ofFormat.orElseGet(
            () ->
                rows.list("partitionColumns").stream()
                    .map(column -> column.string("name"))
                    .toList());
    SparkObject query = ofFormat.isPresent() ? rows : rows.get("query");
    List<SparkObject> nodes = Trees.flatten(query);
    return query.list("output").stream()
        .filter(column -> names.stream().anyMatch(column.string("name")::equalsIgnoreCase))
        .flatMap(
            column -> {
              Set<String> spellings = new HashSet<>();
              return isConstant(column, nodes, spellings, new HashSet<>())
                  ? Stream.empty()
                  : Stream.of(new Column(column.string("name"), null, spellings));
            })
        .toList();
  }

  private static boolean isConstant(
      SparkObject value, List<SparkObject> nodes, Set<String> spellings, Set<Long> seen) {
    if (!value.is("Attribute")) {
      return value.flag("deterministic")
          && !value.isAny("AggregateExpression", "WindowExpression")
          && Trees.children(value).stream()
              .map(part -> isConstant(part, nodes, spellings, seen))
              .reduce(true, Boolean::logicalAnd);
    }
    spellings.add(value.string("name"));
    long id = Trees.id(value);
    if (!seen.add(id)) {
      return true;
    }
    for (SparkObject node : nodes) {
      if (node.is("Filter")
          && Trees.conjuncts(node.get("condition")).stream().anyMatch(term -> fixes(term, id))) {
        return true;
      }
      for (SparkObject column :
          node.isAny("Project", "Aggregate") ? node.list("expressions") : List.<SparkObject>of()) {
        if (column.is("Alias") && Trees.id(column) == id) {
          return isConstant(column.get("child"), nodes, spellings, seen);
        }
      }
    }
    return false;
  }

  private static boolean fixes(SparkObject term, long id) {
    List<SparkObject> varying =
        Trees.children(term).stream()
            .filter(operand -> !operand.list("references").isEmpty())
            .map(operand -> operand.is("Cast") ? operand.get("child") : operand)
            .toList();
    return term.isAny("EqualTo", "EqualNullSafe")
        && varying.size() == 1
        && varying.get(0).is("Attribute")
        && Trees.id(varying.get(0)) == id;
  }
}
