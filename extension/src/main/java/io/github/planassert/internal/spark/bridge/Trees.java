package io.github.planassert.internal.spark.bridge;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/** Walks Catalyst's plans and expressions. */
public final class Trees {
  private Trees() {}

  public static List<SparkObject> children(SparkObject node) {
    return node.list("children");
  }

  /** The node and all below it, parents first. Subqueries are not entered. */
  public static List<SparkObject> flatten(SparkObject root) {
    List<SparkObject> all = new ArrayList<>();
    Deque<SparkObject> rest = new ArrayDeque<>(List.of(root));
    while (!rest.isEmpty()) {
      SparkObject node = rest.pop();
      all.add(node);
      List<SparkObject> children = children(node);
      for (int i = children.size() - 1; i >= 0; i--) {
        rest.push(children.get(i));
      }
    }
    return all;
  }

  public static List<SparkObject> leaves(SparkObject plan) {
    return plan.list("collectLeaves");
  }

  /** The leaves of a logical plan and of its subqueries. */
  public static List<SparkObject> allLeaves(SparkObject plan) {
    List<SparkObject> leaves = new ArrayList<>(leaves(plan));
    plan.list("subqueriesAll").forEach(subquery -> leaves.addAll(leaves(subquery)));
    return leaves;
  }

  /** Rewrites a plan and its subqueries from the leaves up. */
  public static SparkObject rewrite(SparkObject plan, UnaryOperator<SparkObject> rewrite) {
    return plan.get("transformUpWithSubqueries", Scala.rewrite(rewrite));
  }

  /** The name of a {@code SubqueryAlias}, after its qualifiers. */
  public static List<String> aliasParts(SparkObject alias) {
    List<String> parts = new ArrayList<>(alias.get("identifier").strings("qualifier"));
    parts.add(alias.string("alias"));
    return parts;
  }

  /** The id that tells a column from every other of the same name. */
  public static long id(SparkObject namedExpression) {
    return namedExpression.as(NamedExpression.class).exprId().id();
  }

  public static Set<Long> outputIds(SparkObject plan) {
    return ids(plan.list("output"));
  }

  public static Set<Long> ids(List<SparkObject> attributes) {
    Set<Long> ids = new LinkedHashSet<>();
    attributes.forEach(attribute -> ids.add(id(attribute)));
    return ids;
  }

  /** The terms that a condition joins with {@code AND}. */
  public static List<SparkObject> conjuncts(SparkObject condition) {
    if (!condition.is("And")) {
      return List.of(condition);
    }
    List<SparkObject> terms = new ArrayList<>(conjuncts(condition.get("left")));
    terms.addAll(conjuncts(condition.get("right")));
    return terms;
  }
}
