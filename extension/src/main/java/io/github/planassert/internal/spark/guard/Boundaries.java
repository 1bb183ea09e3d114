package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.places.UserFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the boundaries of a query. */
final class Boundaries {
  private static final int MOST_USES = 8;

  private final CodeUnderTest code;
  private final Predicate<String> isCodesView;

  Boundaries(CodeUnderTest code, Predicate<String> isCodesView) {
    this.code = code;
    this.isCodesView = isCodesView;
  }

  List<Boundary> in(SparkObject query, UserFrames caller) {
    List<Boundary> found = new ArrayList<>();
    replace(
        query,
        caller,
        boundary -> {
          found.add(boundary);
          return boundary.node();
        });
    return found;
  }

  /** The replacement sees them in the order of {@link #in}. */
  SparkObject replace(
      SparkObject query, UserFrames caller, Function<Boundary, SparkObject> replacement) {
    return replace(query, List.of(new Boundary.Use(caller, 0)), List.of(), replacement);
  }

  private SparkObject replace(
      SparkObject node,
      List<Boundary.Use> uses,
      List<SparkObject> aliases,
      Function<Boundary, SparkObject> replacement) {
    boolean isInput = isInput(node);
    if (isInput || isOpaque(node)) {
      return replacement.apply(new Boundary(node, isInput, uses, aliases));
    }
    List<SparkObject> around =
        node.isAny("SubqueryAlias", "View")
            ? Stream.concat(aliases.stream(), Stream.of(node)).toList()
            : List.of();
    List<SparkObject> children = Trees.children(node);
    List<SparkObject> replaced = new ArrayList<>();
    for (int i = 0; i < children.size(); i++) {
      replaced.add(
          replace(children.get(i), usesOf(node, children.size(), i, uses), around, replacement));
    }
    SparkObject result = children.isEmpty() ? node : node.get("withNewChildren", replaced);
    if (node.list("subqueries").isEmpty()) {
      return result;
    }
    List<Boundary.Use> inSubquery = usesOf(node, 3, 1, uses);
    return result.get(
        "transformExpressions",
        Scala.rewrite(
            part ->
                part.is("SubqueryExpression")
                    ? part.get(
                        "withNewPlan",
                        replace(part.get("plan"), inSubquery, List.of(), replacement))
                    : part));
  }

  private List<Boundary.Use> usesOf(
      SparkObject node, int inputs, int position, List<Boundary.Use> above) {
    UserFrames call = Places.of(node).map(Places.Made::call).filter(code::made).orElse(null);
    // One call can make several nodes, of which only a fork says which operand this is.
    if (call == null || (inputs == 1 && call == above.get(0).call())) {
      return above;
    }
    Boundary.Use use = new Boundary.Use(call, position == 0 ? 0 : inputs == 2 ? 1 : -1);
    return Stream.concat(Stream.of(use), above.stream().limit(position == 0 ? MOST_USES : 0))
        .toList();
  }

  private boolean isInput(SparkObject node) {
    if (node.is("SubqueryAlias")
        && node.get("child").is("View")
        && node.get("child").flag("isTempView")
        && node.get("child").get("desc").find("viewText").isPresent()) {
      // Spark analyzes its text anew for each reader, so its nodes are the reader's.
      return !isCodesView.test(node.string("alias"));
    }
    if (node.isAny("SubqueryAlias", "View")) {
      return code.ownerOf(node) == CodeUnderTest.Owner.TEST && isInput(node.get("child"));
    }
    return switch (code.ownerOf(node)) {
      case TEST ->
          !node.is("Command")
              && !node.type().startsWith("WriteTo")
              && !(node.is("LeafNode") && Sources.isKeptAsItIs(node) && Sources.isKnown(node));
      case CODE -> false;
      // Made before anything listened.
      case NOBODY ->
          !node.is("LogicalRDD")
              && !node.flag("isStreaming")
              && Trees.flatten(node).stream()
                  .allMatch(
                      part ->
                          Places.of(part).isEmpty()
                              && (!part.is("LeafNode")
                                  || part.isAny("LocalRelation", "ExternalRDD")));
    };
  }

  /**
   * Rows that the code spells out in SQL are the same in production. What it makes from a list may
   * be as large as that list.
   */
  private static boolean isOpaque(SparkObject node) {
    if (node.is("SerializeFromObject")) {
      return node.get("child").is("ExternalRDD");
    }
    return node.is("LeafNode")
        && (node.is("LogicalRDD")
            || node.flag("isStreaming")
            || (node.is("LocalRelation")
                && node.get("origin").find("sqlText").isEmpty()
                && !node.list("output").isEmpty())
            || (Storage.isRelation(node) && !Sources.isKnown(node))
            || Tables.isNameless(node));
  }
}
