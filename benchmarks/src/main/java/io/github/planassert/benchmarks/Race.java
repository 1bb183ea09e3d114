package io.github.planassert.benchmarks;

import static io.github.planassert.benchmarks.Contender.SHARED_SESSION;
import static io.github.planassert.benchmarks.Contender.SHARED_SESSION_GUARDED;
import static io.github.planassert.benchmarks.Contender.SHARED_SESSION_WITH_PLUGIN;
import static io.github.planassert.benchmarks.Contender.SPARK_LOCAL;
import static io.github.planassert.benchmarks.Contender.SPARK_LOCAL_WITH_PLUGIN;
import static io.github.planassert.benchmarks.Contender.TESTING_BASE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times whole JVMs of each contender in turn, and prints medians and ratios. */
public final class Race {
  private static final List<Contender> COLUMNS =
      List.of(
          SHARED_SESSION,
          TESTING_BASE,
          SHARED_SESSION_WITH_PLUGIN,
          SHARED_SESSION_GUARDED,
          SPARK_LOCAL,
          SPARK_LOCAL_WITH_PLUGIN);

  private Race() {}

  /** Takes a folder to work in, the number of rounds, and the workloads if not all. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.println(
        "| work | shared session | spark-testing-base | shared session, plugin | shared session, plugin and guard | `@SparkLocal` | `@SparkLocal`, plugin |\n"
            + "| --- ".repeat(COLUMNS.size() + 1)
            + "|");
    for (Workload workload :
        arguments.length == 2
            ? List.of(Workload.values())
            : Arrays.stream(arguments).skip(2).map(Workload::valueOf).toList()) {
      printRow(
          workload,
          time(workload, Path.of(arguments[0]).toAbsolutePath(), Integer.parseInt(arguments[1])));
    }
  }

  private static Map<Contender, List<Double>> time(Workload workload, Path folder, int rounds)
      throws IOException, InterruptedException {
    Map<Contender, List<Double>> times = new EnumMap<>(Contender.class);
    for (int round = 0; round < rounds; round++) {
      for (Contender contender : COLUMNS) {
        if (contender != SHARED_SESSION_GUARDED || workload.hasJobs()) {
          times
              .computeIfAbsent(contender, unused -> new ArrayList<>())
              .add(contender.seconds(workload, folder));
        }
      }
    }
    System.err.println(workload + " " + times);
    return times;
  }

  private static void printRow(Workload workload, Map<Contender, List<Double>> times) {
    double plain = Stopwatch.median(requireNonNull(times.get(SHARED_SESSION)));
    StringBuilder row = new StringBuilder("| " + workload.title + " |");
    for (Contender contender : COLUMNS) {
      List<Double> own = times.get(contender);
      if (own != null) {
        double median = Stopwatch.median(own);
        row.append(String.format(Locale.ROOT, " %.1f s", median));
        if (contender != SHARED_SESSION) {
          row.append(String.format(Locale.ROOT, " (%.2fx)", plain / median));
        }
      }
      row.append(" |");
    }
    System.out.println(row);
  }
}
