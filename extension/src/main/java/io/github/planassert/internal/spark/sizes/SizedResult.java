package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Size;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Gives the rows of a plan a size, and leaves its operators in sight. Spark plans it as nothing but
 * its child.
 */
@SuppressWarnings({"serial", "unchecked"})
public final class SizedResult extends LogicalPlan implements Scala212Node {
  /**
   * The size of the rows.
   *
   * @param width their width when they had that size; the optimizer may drop columns since
   * @param scalesRows whether the child's row count shrinks and grows with the size
   */
  public record Sizing(String name, Extent bytes, double width, boolean scalesRows) {}

  private final LogicalPlan child;
  private final transient Sizing sizing;

  /** Public for Catalyst, which copies nodes by reflection. */
  public SizedResult(LogicalPlan child, Sizing sizing) {
    this.child = child;
    this.sizing = sizing;
  }

  public static SparkObject over(SparkObject plan, String name, Extent bytes, boolean scalesRows) {
    return SparkObject.of(
        new SizedResult(
            plan.as(LogicalPlan.class),
            new Sizing(name, bytes, Resizer.rowWidth(plan), scalesRows)));
  }

  public static Optional<SizedResult> of(SparkObject node) {
    return node.value() instanceof SizedResult sized ? Optional.of(sized) : Optional.empty();
  }

  /** As the test named it. */
  public String name() {
    return sizing.name();
  }

  public Extent bytes() {
    return sizing.bytes().times(Resizer.rowWidth(SparkObject.of(this)) / sizing.width());
  }

  /** Lets a filter pass through such a node, as it would if the node were not there. */
  static SparkObject pushFilter(SparkObject filter) {
    if (!filter.is("Filter") || !(filter.get("child").value() instanceof SizedResult sized)) {
      return filter;
    }
    Sizing before = sized.sizing;
    Extent bytes =
        narrows(filter.get("condition"), SparkObject.of(sized.child))
            ? before
                .bytes()
                .including(
                    before.bytes().least() * PartitionShare.LEAST,
                    0,
                    new Size.Doubt(
                        "a later filter prunes the rows that were given a size",
                        "giving the size to the Dataset after that filter"))
            : before.bytes();
    return SparkObject.of(
        new SizedResult(
            filter.get("withNewChildren", List.of(sized.child)).as(LogicalPlan.class),
            new Sizing(before.name(), bytes, before.width(), before.scalesRows())));
  }

  /** Whether the condition can shrink the planner's estimate of a table in the plan. */
  static boolean narrows(SparkObject condition, SparkObject plan) {
    Set<Long> ids = new HashSet<>();
    Pruning.written(Trees.conjuncts(condition))
        .forEach(term -> ids.addAll(Trees.ids(term.list("references"))));
    for (SparkObject node : Trees.flatten(plan)) {
      if (!Collections.disjoint(Trees.ids(Pruning.narrowingColumns(node)), ids)) {
        return true;
      }
      node.list("expressions").stream()
          .filter(column -> column.is("Alias") && ids.contains(Trees.id(column)))
          .forEach(alias -> ids.addAll(Trees.ids(alias.list("references"))));
    }
    return false;
  }

  @Override
  public org.apache.spark.sql.catalyst.plans.logical.Statistics stats() {
    double bytes = bytes().usual();
    SparkObject statistics =
        SparkObject.create("catalyst.plans.logical.Statistics", Scala.bigInt(Extent.bytes(bytes)));
    if (sizing.scalesRows()) {
      SparkObject own = SparkObject.of(child).get("stats");
      double factor = bytes / Math.max(1, own.get("sizeInBytes").as(Number.class).doubleValue());
      statistics =
          statistics.copy(
              Map.of(
                  "attributeStats",
                  own.get("attributeStats"),
                  "rowCount",
                  Scala.option(
                      own.find("rowCount")
                          .map(
                              rows ->
                                  Scala.bigInt(
                                      Extent.bytes(rows.as(Number.class).doubleValue() * factor)))
                          .orElse(null))));
    }
    return statistics.as(org.apache.spark.sql.catalyst.plans.logical.Statistics.class);
  }

  @Override
  public scala.collection.immutable.Seq<LogicalPlan> children() {
    return (scala.collection.immutable.Seq<LogicalPlan>) Scala.seq(List.of(child));
  }

  @Override
  public scala.collection.immutable.Seq<Attribute> output() {
    return (scala.collection.immutable.Seq<Attribute>)
        Scala.seq(SparkObject.of(child).list("output"));
  }

  @Override
  public Option<Object> maxRows() {
    return child.maxRows();
  }

  @Override
  public ExpressionSet validConstraints() {
    return child.constraints();
  }

  @Override
  public scala.collection.immutable.Set<ExpressionSet> distinctKeys() {
    return child.distinctKeys();
  }

  @Override
  public LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<LogicalPlan>) children);
  }

  @Override
  public LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> children) {
    return new SizedResult(
        SparkObject.of(children).elements().get(0).as(LogicalPlan.class), sizing);
  }

  @Override
  public scala.collection.Iterator<Object> productIterator() {
    return SparkObject.of(Scala.seq(List.of(child, sizing)))
        .get("iterator")
        .as(scala.collection.Iterator.class);
  }

  @Override
  public String productPrefix() {
    return "SizedResult";
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return index == 0 ? child : sizing;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof SizedResult;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SizedResult sized
        && sizing.equals(sized.sizing)
        && child.equals(sized.child);
  }

  @Override
  public int hashCode() {
    return child.hashCode();
  }

  /** Plans the child in the node's place. */
  static final class Strategy extends SparkStrategy implements Scala212Strategy {
    @Override
    public scala.collection.immutable.Seq<SparkPlan> apply(LogicalPlan plan) {
      return (scala.collection.immutable.Seq<SparkPlan>)
          Scala.seq(
              plan instanceof SizedResult sized
                  ? List.of(SparkObject.create("execution.PlanLater", sized.child))
                  : List.of());
    }
  }
}
