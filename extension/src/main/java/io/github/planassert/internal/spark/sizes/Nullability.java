package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.StandIn;
import java.util.HashSet;
import java.util.Set;

/** Makes the columns of sized rows in memory nullable, as those of files always are. */
public final class Nullability {
  private Nullability() {}

  /** The plan, in which every use of such a column knows that it may be null. */
  public static SparkObject ofFiles(SparkObject plan) {
    Set<Long> nullable = new HashSet<>();
    Trees.allLeaves(plan).stream()
        .filter(leaf -> SizedRows.in(leaf).isPresent() || StandIn.isOne(leaf))
        .forEach(leaf -> nullable.addAll(Trees.outputIds(leaf)));
    if (nullable.isEmpty()) {
      return plan;
    }
    Object update =
        Scala.rewrite(
            part ->
                part.is("AttributeReference") && nullable.contains(Trees.id(part))
                    ? part.get("withNullability", true)
                    : part);
    return Trees.rewrite(
        plan,
        node -> {
          SparkObject updated = node.get("transformExpressionsUp", update);
          updated.list("expressions").stream()
              .filter(column -> column.is("Alias") && column.flag("nullable"))
              .forEach(alias -> nullable.add(Trees.id(alias)));
          return updated;
        });
  }
}
