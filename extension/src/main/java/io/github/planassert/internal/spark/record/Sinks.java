package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.plan.BlindSpot;
import java.util.Optional;

/**
 * The V1 sinks, which may write a Dataset through its RDD, so that Spark reports no query for it.
 */
final class Sinks {
  private Sinks() {}

  static boolean takesRdd(SparkObject command) {
    return sinkOf(command)
        .filter(
            sink ->
                Format.of(sink)
                    .filter(format -> format.storage() == Storage.TABLE_FORMAT)
                    .isEmpty())
        .isPresent();
  }

  static Optional<BlindSpot> hiddenIn(Execution write) {
    return write
        .family()
        .filter(Execution::wasPlanned)
        .flatMap(member -> sinkOf(member.query().get("analyzed")).stream())
        .filter(sink -> !isKnown(sink))
        .findFirst()
        .map(
            sink ->
                new BlindSpot(
                    "the sink "
                        + sink.value().getClass().getName()
                        + " may shuffle the rows that it is given, and no plan shows that",
                    "assertThatPlan on the Dataset that is written"));
  }

  /** These add no work of their own, or report it as queries. */
  private static boolean isKnown(SparkObject sink) {
    String name = sink.value().getClass().getName();
    return name.startsWith("org.apache.spark.sql.")
        && (Format.of(sink).isPresent() || name.contains(".kafka010."));
  }

  private static Optional<SparkObject> sinkOf(SparkObject command) {
    if (command.is("SaveIntoDataSourceCommand")) {
      return command.find("dataSource");
    }
    return command.is("InsertIntoDataSourceCommand")
        ? command.get("logicalRelation").find("relation")
        : Optional.empty();
  }
}
