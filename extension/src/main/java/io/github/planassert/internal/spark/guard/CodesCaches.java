package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.places.UserFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/**
 * The caches that the code makes, as they would be in production. Spark's own hold plans for the
 * fixtures, and the test's caches too.
 */
final class CodesCaches {
  /**
   * One call of {@code cache()}.
   *
   * @param plan as Spark was about to cache it
   */
  record Cached(SparkObject plan, UserFrames call) {
    /** Spark's entry for it, unless it has been dropped. */
    Optional<SparkObject> entryIn(SparkSession session) {
      return Sessions.caches(session).stream()
          .filter(
              entry ->
                  entry.get("plan").value() == plan.value()
                      || entry.get("plan").get("sameResult", plan).as(Boolean.class))
          .findFirst();
    }
  }

  /**
   * A cache at production size.
   *
   * @param replaced its plan with stand-ins
   * @param sized the same as the planner will see it
   */
  record Mirror(SparkObject replaced, SparkObject sized, SparkObject relation) {}

  private final List<Mirror> current = new ArrayList<>();

  void forget() {
    current.clear();
  }

  /** Unless an equal one is in use, which Spark would have found. */
  void use(Mirror mirror) {
    if (!holds(mirror.replaced())) {
      current.add(mirror);
    }
  }

  boolean uses(Mirror mirror) {
    return current.contains(mirror);
  }

  boolean holds(SparkObject replaced) {
    return current.stream().anyMatch(mirror -> isSame(replaced, mirror.replaced()));
  }

  /** The sized plan, reading from the caches that are in use. */
  SparkObject applyTo(SparkObject plan) {
    return current.isEmpty()
        ? plan
        : plan.get(
            "transformDownWithSubqueries",
            Scala.rewrite(
                node ->
                    current.stream()
                        .filter(mirror -> isSame(node, mirror.sized()))
                        .findFirst()
                        .map(mirror -> mirror.relation().get("withOutput", node.list("output")))
                        .orElse(node)));
  }

  private static boolean isSame(SparkObject node, SparkObject cached) {
    return !node.isAny("ResolvedHint", "Command")
        && node.get("sameResult", cached).as(Boolean.class);
  }
}
