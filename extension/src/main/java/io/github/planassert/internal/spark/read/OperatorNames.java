package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The names by which users refer to Spark's physical operators. */
public final class OperatorNames {
  private static final List<String> PACKAGES =
      List.of(
          "execution",
          "execution.joins",
          "execution.exchange",
          "execution.aggregate",
          "execution.window",
          "execution.columnar",
          "execution.adaptive",
          "execution.command",
          "execution.datasources",
          "execution.datasources.v2",
          "execution.python",
          "execution.python.streaming",
          "execution.streaming",
          "execution.streaming.operators.stateful",
          "execution.streaming.operators.stateful.join",
          "execution.streaming.operators.stateful.flatmapgroupswithstate",
          "execution.streaming.operators.stateful.transformwithstate",
          "hive.execution");

  /** These come and go as an adaptive plan runs, so the model leaves them out. */
  static final String[] WRAPPERS = {
    "AdaptiveSparkPlanExec",
    "QueryStageExec",
    "AQEShuffleReadExec",
    "WholeStageCodegenExec",
    "InputAdapter",
    "ColumnarToRowExec",
    "RowToColumnarExec",
    "CommandResultExec",
    "WriteFilesExec",
    "ReusedExchangeExec",
    "ReusedSubqueryExec"
  };

  /** What a name stands for in the Spark on the class path. */
  public enum Standing {
    OPERATOR,
    WRAPPER,
    UNKNOWN
  }

  private OperatorNames() {}

  static String of(SparkObject node) {
    return withoutExec(node.type());
  }

  public static String withoutExec(String name) {
    return name.endsWith("Exec") ? name.substring(0, name.length() - "Exec".length()) : name;
  }

  public static Standing standingOf(String name) {
    Class<?> type = find(name).orElse(null);
    if (type == null) {
      return Standing.UNKNOWN;
    }
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      if (List.of(WRAPPERS).contains(owner.getSimpleName())) {
        return Standing.WRAPPER;
      }
    }
    return Standing.OPERATOR;
  }

  /** Selects the nodes that are the named operator, or a kind of it: a shuffle is an Exchange. */
  public static Predicate<Node> matching(String name) {
    Optional<Class<?>> wanted = find(name);
    Map<String, Boolean> verdicts = new HashMap<>(Map.of(name, true));
    return node ->
        verdicts.computeIfAbsent(
            node.operator(),
            operator ->
                wanted.isPresent()
                    && find(operator).filter(wanted.get()::isAssignableFrom).isPresent());
  }

  private static Optional<Class<?>> find(String name) {
    Class<?> physical = SparkObject.requireClass("execution.SparkPlan");
    return PACKAGES.stream()
        .flatMap(home -> Stream.of(home + "." + name + "Exec", home + "." + name))
        .flatMap(className -> SparkObject.findClass(className).stream())
        .filter(physical::isAssignableFrom)
        .findFirst();
  }
}
