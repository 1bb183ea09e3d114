package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.BlindSpot;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The V1 sinks, which may write a Dataset through its RDD, so that Spark reports no query for it.
 */
final class Sinks {
  /** These add no work of their own, or report it as queries. */
  private static final Pattern KNOWN =
      Pattern.compile(
          "org\\.apache\\.spark\\.sql\\.(execution\\.datasources\\.jdbc|kafka010|delta)\\..*");

  private Sinks() {}

  static boolean takesRdd(SparkObject command) {
    return sinkOf(command).filter(sink -> !sink.contains(".delta.")).isPresent();
  }

  static Optional<BlindSpot> hiddenIn(Execution write) {
    return write
        .family()
        .filter(Execution::wasPlanned)
        .flatMap(member -> sinkOf(member.query().get("analyzed")).stream())
        .filter(sink -> !KNOWN.matcher(sink).matches())
        .findFirst()
        .map(
            sink ->
                new BlindSpot(
                    "the sink "
                        + sink
                        + " may shuffle the rows that it is given, and no plan shows that",
                    "assertThatPlan on the Dataset that is written"));
  }

  private static Optional<String> sinkOf(SparkObject command) {
    Optional<SparkObject> sink =
        command.is("SaveIntoDataSourceCommand")
            ? command.find("dataSource")
            : command.is("InsertIntoDataSourceCommand")
                ? command.get("logicalRelation").find("relation")
                : Optional.empty();
    return sink.map(found -> found.value().getClass().getName());
  }
}
