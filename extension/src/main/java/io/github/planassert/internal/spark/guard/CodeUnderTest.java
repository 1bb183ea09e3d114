package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.places.UserFrames;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The classes whose queries are guarded.
 *
 * @param testHome the output folder or jar of the test, whose classes never count
 */
public record CodeUnderTest(List<String> packages, String testHome) {

  public static CodeUnderTest of(List<String> packages, Class<?> testClass) {
    return new CodeUnderTest(packages, homeOf(testClass.getName()));
  }

  public boolean includes(String className) {
    return packages.stream().anyMatch(name -> name.isEmpty() || className.startsWith(name + "."))
        && !homeOf(className).equals(testHome);
  }

  boolean isIn(UserFrames call) {
    return call.frames().stream().anyMatch(frame -> includes(frame.getClassName()));
  }

  boolean made(SparkObject node) {
    return Places.of(node).filter(made -> isIn(made.call())).isPresent();
  }

  /** The frames of the test that led into the code, which tell one run of a job from the next. */
  List<StackTraceElement> entryOf(UserFrames call) {
    List<StackTraceElement> frames = call.frames();
    return frames
        .subList(
            IntStream.range(0, frames.size())
                .filter(i -> includes(frames.get(i).getClassName()))
                .max()
                .orElse(0),
            frames.size())
        .stream()
        .skip(1)
        .toList();
  }

  /**
   * The largest parts of a plan that it built, if they have a join, shuffle, aggregate, window or
   * scan of its own.
   */
  List<SparkObject> partsOf(SparkObject plan) {
    // A hint at the top waits for a join that only the real caller adds.
    if (made(plan)
        && !plan.isAny("Command", "ResolvedHint", "WriteToStream")
        && !plan.type().startsWith("WriteTo")) {
      return Trees.flatten(plan).stream().anyMatch(node -> isWork(node) && made(node))
          ? List.of(plan)
          : List.of();
    }
    return Stream.concat(Trees.children(plan).stream(), plan.list("subqueries").stream())
        .flatMap(child -> partsOf(child).stream())
        .toList();
  }

  private static boolean isWork(SparkObject node) {
    return node.isAny(
            "BinaryNode",
            "Aggregate",
            "Distinct",
            "Deduplicate",
            "Window",
            "Sort",
            "RepartitionOperation",
            "RebalancePartitions",
            "MapGroups",
            "FlatMapGroupsWithState",
            "LateralJoin")
        || (node.is("LeafNode") && !node.isAny("LocalRelation", "OneRowRelation"))
        || (node.is("SubqueryAlias") && node.get("child").isAny("View", "LeafNode"));
  }

  private static String homeOf(String className) {
    return UserFrames.homeOf(className).orElse("");
  }
}
