package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Writes;
import io.github.planassert.plan.Size;
import io.github.planassert.plan.Table;
import java.io.File;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The sizes of the tables and paths that a job has written, for when it reads them back. */
public final class WrittenSizes {
  private static final AtomicInteger JOBS = new AtomicInteger();

  private final Map<String, Extent> byName = new ConcurrentHashMap<>();

  /** Follows writes while the job runs. Outside a job, a test writes its fixtures. */
  public static void during(Runnable job) {
    JOBS.incrementAndGet();
    try {
      job.run();
    } finally {
      JOBS.decrementAndGet();
    }
  }

  boolean isEmpty() {
    return byName.isEmpty();
  }

  Optional<Extent> of(Table table) {
    return namesOf(table).map(byName::get).filter(Objects::nonNull).findFirst();
  }

  /**
   * Takes note of a command, if it is a write.
   *
   * @param declare gives the tables of its query their sizes
   */
  void note(SparkObject command, UnaryOperator<SparkObject> declare) {
    Table target = command.is("Command") ? Writes.targetOf(command).orElse(null) : null;
    if (target == null) {
      return;
    }
    if (JOBS.get() == 0 && !SizeRules.isAside()) {
      namesOf(target).forEach(byName::remove);
      return;
    }
    String remedy = "adding @TableSize(table = \"" + target.name() + "\", size = \"...\")";
    Optional<Extent> rows =
        command
            .probe("query")
            .filter(query -> query.is("LogicalPlan"))
            .flatMap(
                query ->
                    new Flow()
                        .of(
                            declare.apply(query),
                            "what the job writes to " + target.name(),
                            remedy));
    // What a table held before the job is not known, unless the job replaces it all.
    Optional<Extent> now =
        Writes.replacesAll(command)
            ? rows
            : of(target)
                .map(
                    before ->
                        before.including(
                            rows.isPresent() ? before.least() : 0,
                            before.most() + rows.orElse(Extent.UNKNOWN).most(),
                            new Size.Doubt(
                                "the job changes " + target.name() + " more than once", remedy)));
    namesOf(target).forEach(name -> byName.compute(name, (unused, before) -> now.orElse(null)));
  }

  private static Stream<String> namesOf(Table table) {
    return Stream.concat(
        table.paths().stream()
            .limit(1)
            .map(
                path ->
                    path.contains(":/") ? path : Table.plainPath(new File(path).getAbsolutePath())),
        Stream.of(table.fullName()));
  }
}
