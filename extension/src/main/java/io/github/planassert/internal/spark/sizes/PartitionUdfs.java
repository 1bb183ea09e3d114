package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.types.DataTypes;
import scala.runtime.AbstractFunction1;

/** Spark prunes partitions as it plans, and so would call a UDF that a filter applies to them. */
final class PartitionUdfs {
  private static final KeepsAll KEEPS_ALL = new KeepsAll();

  private PartitionUdfs() {}

  /** Gives such a filter terms that keep every partition; returns any other node as it is. */
  static SparkObject disarm(SparkObject node) {
    if (!node.is("Filter") || !Storage.isRelation(node.get("child"))) {
      return node;
    }
    List<String> partitions = Storage.partitionColumnsOf(node.get("child"));
    Set<Long> ids =
        Trees.ids(
            node.get("child").list("output").stream()
                .filter(column -> partitions.contains(column.string("name")))
                .toList());
    List<SparkObject> terms = Trees.conjuncts(node.get("condition"));
    if (ids.isEmpty() || terms.stream().noneMatch(term -> callsUdf(term, ids))) {
      return node;
    }
    SparkObject condition =
        terms.stream()
            .map(term -> callsUdf(term, ids) ? keepingAll(term) : term)
            .reduce((left, right) -> SparkObject.create("catalyst.expressions.And", left, right))
            .orElseThrow();
    return node.copy(Map.of("condition", condition));
  }

  private static boolean callsUdf(SparkObject term, Set<Long> partitions) {
    return Trees.flatten(term).stream()
        .anyMatch(
            part ->
                part.is("UserDefinedExpression")
                    && partitions.containsAll(Trees.ids(part.list("references"))));
  }

  private static SparkObject keepingAll(SparkObject term) {
    SparkObject columns =
        SparkObject.create("catalyst.expressions.Murmur3Hash", term.list("references"), 0);
    return SparkObject.create(
        "catalyst.expressions.ScalaUDF", KEEPS_ALL, DataTypes.BooleanType, List.of(columns));
  }

  private static final class KeepsAll extends AbstractFunction1<Object, Object>
      implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public Object apply(Object partition) {
      return true;
    }
  }
}
