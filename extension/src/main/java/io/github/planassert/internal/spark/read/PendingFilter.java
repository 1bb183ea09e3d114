package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.read.Expressions.Reference;
import io.github.planassert.plan.BlockedFilter;
import io.github.planassert.plan.BlockedFilter.Cause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A filter above a scan, followed down the plan to learn what keeps it from that scan. */
record PendingFilter(SparkObject condition, List<Reference> references, Obstacle obstacle) {
  /** Stands for the id of a column that went through a lambda and is known only by name. */
  private static final long BY_NAME = -1;

  record Obstacle(Cause cause, String culprit) {
    static final Obstacle NONE = new Obstacle(Cause.SOURCE, "");

    /** The obstacle that would remain if the other were removed. */
    Obstacle harderOf(Obstacle other) {
      return other.cause.compareTo(cause) > 0 ? other : this;
    }
  }

  /** The filters that apply to the rows of the node's children. */
  static List<PendingFilter> below(SparkObject node, List<PendingFilter> above) {
    List<PendingFilter> below = new ArrayList<>();
    above.forEach(filter -> below.add(filter.through(node)));
    if (node.is("FilterExec")) {
      for (SparkObject term : Trees.conjuncts(node.get("condition"))) {
        // Spark adds these two kinds by itself.
        if (!term.isAny("IsNotNull", "BloomFilterMightContain")) {
          below.add(new PendingFilter(term, Expressions.references(term), obstacleIn(term)));
        }
      }
    }
    below.removeIf(filter -> filter.references.isEmpty());
    return below;
  }

  /** Whether it is the call of a typed filter's function. */
  static boolean isLambda(SparkObject predicate) {
    return predicate.is("Invoke")
        && predicate.get("targetObject").is("Literal")
        && List.of("call", "apply").contains(predicate.string("functionName"));
  }

  /** Those of the filters that use nothing but the columns of one input. */
  static List<BlockedFilter> on(
      SparkObject input, List<PendingFilter> filters, Predicate<String> isPushed) {
    if (filters.isEmpty()) {
      return List.of();
    }
    Map<Long, String> names = new HashMap<>();
    input.list("output").forEach(column -> names.put(Trees.id(column), column.string("name")));
    List<BlockedFilter> blocked = new ArrayList<>();
    for (PendingFilter filter : filters) {
      if (filter.references.stream()
          .allMatch(
              column ->
                  column.id() == BY_NAME
                      ? names.containsValue(column.name())
                      : names.containsKey(column.id()))) {
        List<String> columns =
            filter.references.stream()
                .map(
                    column ->
                        new Reference(
                                column.id(),
                                names.getOrDefault(column.id(), column.name()),
                                column.fields())
                            .path())
                .distinct()
                .toList();
        if (filter.obstacle.cause() != Cause.SOURCE || !columns.stream().allMatch(isPushed)) {
          blocked.add(
              new BlockedFilter(
                  filter.obstacle.cause() == Cause.LAMBDA && filter.condition.is("Invoke")
                      ? "a typed filter"
                      : Expressions.text(filter.condition),
                  columns,
                  filter.obstacle.cause(),
                  filter.obstacle.culprit()));
        }
      }
    }
    return blocked;
  }

  private PendingFilter through(SparkObject node) {
    if (node.is("SerializeFromObjectExec")) {
      return new PendingFilter(
          condition,
          references.stream()
              .map(column -> new Reference(BY_NAME, column.name(), column.fields()))
              .toList(),
          new Obstacle(Cause.LAMBDA, "map"));
    }
    if (node.isAny("ProjectExec", "FilterExec")) {
      return throughExpressions(node.list("expressions"));
    }
    // The first operator that is neither plumbing nor random is the one that the filter waits for.
    boolean transparent =
        node.isAny("Exchange", "SortExec", "ObjectConsumerExec", "ObjectProducerExec")
            || obstacle.cause() == Cause.LAMBDA
            || obstacle.cause() == Cause.OPERATOR;
    return transparent
        ? this
        : new PendingFilter(
            condition, references, new Obstacle(Cause.OPERATOR, OperatorNames.of(node)));
  }

  private PendingFilter throughExpressions(List<SparkObject> expressions) {
    Obstacle hardest = obstacle;
    Map<Long, SparkObject> computed = new HashMap<>();
    for (SparkObject expression : expressions) {
      hardest =
          hardest.harderOf(
              Expressions.findRandom(expression)
                  .map(name -> new Obstacle(Cause.RANDOM, name))
                  .orElse(Obstacle.NONE));
      if (expression.is("Alias")) {
        computed.put(Trees.id(expression), expression.get("child"));
      }
    }
    Set<Reference> inputs = new LinkedHashSet<>();
    for (Reference column : references) {
      SparkObject definition = computed.get(column.id());
      if (definition == null) {
        inputs.add(column);
      } else {
        inputs.addAll(
            Expressions.asReference(definition)
                .map(renamed -> List.of(renamed.with(column.fields())))
                .orElseGet(() -> Expressions.references(definition)));
        hardest = hardest.harderOf(obstacleAround(definition));
      }
    }
    return new PendingFilter(condition, List.copyOf(inputs), hardest);
  }

  private static Obstacle obstacleIn(SparkObject predicate) {
    if (predicate.isAny("And", "Or", "Not")) {
      return Trees.children(predicate).stream()
          .map(PendingFilter::obstacleIn)
          .reduce(Obstacle.NONE, Obstacle::harderOf);
    }
    if (isLambda(predicate)) {
      return new Obstacle(Cause.LAMBDA, "filter");
    }
    if (!predicate.isAny(
        "BinaryComparison", "In", "InSet", "IsNull", "IsNotNull", "StringPredicate")) {
      return obstacleAround(predicate);
    }
    List<SparkObject> operands =
        Trees.children(predicate).stream()
            .filter(operand -> !Expressions.references(operand).isEmpty())
            .toList();
    if (operands.size() > 1) {
      return new Obstacle(Cause.TWO_COLUMNS, "");
    }
    Obstacle random =
        Expressions.findRandom(predicate)
            .map(name -> new Obstacle(Cause.RANDOM, name))
            .orElse(Obstacle.NONE);
    return operands.stream().map(PendingFilter::obstacleAround).reduce(random, Obstacle::harderOf);
  }

  private static Obstacle obstacleAround(SparkObject operand) {
    if (Expressions.asReference(operand).isPresent()) {
      return Obstacle.NONE;
    }
    if (operand.is("Cast")) {
      return new Obstacle(Cause.CAST, operand.get("dataType").string("simpleString"))
          .harderOf(obstacleAround(operand.get("child")));
    }
    return Expressions.findUdf(operand)
        .map(udf -> new Obstacle(Cause.UDF, Expressions.functionName(udf)))
        .orElseGet(() -> new Obstacle(Cause.FUNCTION, Expressions.functionName(operand)));
  }
}
