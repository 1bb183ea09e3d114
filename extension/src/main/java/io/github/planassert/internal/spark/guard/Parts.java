package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.read.RddReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the largest things that the code built within what the test runs, or hands back to the
 * code.
 */
final class Parts {
  private Parts() {}

  static List<SparkObject> ofQuery(SparkObject plan, CodeUnderTest code) {
    // A hint at the top waits for a join that only the real caller adds.
    if (code.made(plan)
        && !plan.isAny("Command", "ResolvedHint", "WriteToStream")
        && !plan.type().startsWith("WriteTo")) {
      return List.of(plan);
    }
    // A catalog hands a table or view to all who read it, with the tags of whoever read it first.
    boolean isTable =
        plan.is("SubqueryAlias")
            && plan.get("child").is("LeafNode")
            && !plan.get("identifier").list("qualifier").isEmpty();
    return isTable
        ? List.of()
        : Stream.concat(Trees.children(plan).stream(), plan.list("subqueries").stream())
            .flatMap(child -> ofQuery(child, code).stream())
            .toList();
  }

  static List<SparkObject> ofRdd(SparkObject last, CodeUnderTest code) {
    record Visit(SparkObject rdd, boolean readByCode) {}
    List<SparkObject> parts = new ArrayList<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Deque<Visit> rest = new ArrayDeque<>(List.of(new Visit(last, false))); !rest.isEmpty(); ) {
      Visit visit = rest.pop();
      SparkObject rdd = visit.rdd();
      // What lies behind a Dataset's RDD is found through its query.
      if (seen.add(rdd.value()) && !rdd.is("SQLExecutionRDD")) {
        UserFrames call = RddReader.callOf(rdd);
        boolean isCodes = RddReader.isOfRddApi(call) && code.made(call);
        if (isCodes && !visit.readByCode()) {
          parts.add(rdd);
        }
        rdd.list("dependencies").forEach(input -> rest.push(new Visit(input.get("rdd"), isCodes)));
      }
    }
    return parts;
  }
}
