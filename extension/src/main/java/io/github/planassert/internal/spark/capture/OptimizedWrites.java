package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.formats.DeltaLake;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes Delta's optimized write, whose shuffle is in no plan. It skips that shuffle for input
 * of one partition, as fixtures are, so the settings decide and not what ran.
 */
final class OptimizedWrites {

  private OptimizedWrites() {}

  /** The shuffle, over the rows that are written. Its id is negative, so no other work has it. */
  static Node over(Node rows, int position) {
    return new Shuffle(
        Shuffle.OPTIMIZED_WRITE,
        -1 - position,
        Shuffle.Partitioning.OTHER,
        List.of(),
        true,
        -1,
        null,
        Optional.empty(),
        List.of(rows));
  }

  static boolean isOn(Execution write, @Nullable Table target) {
    Optional<String> setting =
        optionOf(write)
            .or(
                () ->
                    Optional.ofNullable(
                        write.settings().get("spark.databricks.delta.optimizeWrite.enabled")))
            .or(
                () ->
                    Optional.ofNullable(target)
                        .flatMap(
                            table ->
                                DeltaLake.propertyOf(
                                    write.session(), table, "delta.autoOptimize.optimizeWrite")));
    return setting.filter(Boolean::parseBoolean).isPresent();
  }

  private static Optional<String> optionOf(Execution write) {
    return write
        .family()
        .filter(Execution::wasPlanned)
        .map(member -> member.query().get("analyzed"))
        .flatMap(
            command ->
                Stream.of("options", "writeOptions").flatMap(name -> command.probe(name).stream()))
        .flatMap(options -> options.entries().entrySet().stream())
        .filter(option -> option.getKey().equalsIgnoreCase("optimizeWrite"))
        .map(option -> option.getValue().toString())
        .findFirst();
  }
}
