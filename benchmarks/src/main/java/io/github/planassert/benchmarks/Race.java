package io.github.planassert.benchmarks;

import static java.util.stream.Collectors.joining;

import io.github.planassert.benchmarks.Contender.SetUp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Times whole JVMs of each contender in turn, and prints medians and ratios. */
public final class Race {
  private static final List<String> RIVALS = List.of("WithSharedSession", "WithTestingBase");

  private Race() {}

  /** Takes a folder to work in, the number of rounds, and the workloads if not all. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.println(
        "| work | set-up | planassert | shared session | spark-testing-base |\n| --- | --- | --- | --- | --- |");
    for (Workload workload :
        arguments.length == 2
            ? List.of(Workload.values())
            : Arrays.stream(arguments).skip(2).map(Workload::valueOf).toList()) {
      compare(Path.of(arguments[0]).toAbsolutePath(), Integer.parseInt(arguments[1]), workload);
    }
  }

  private static void compare(Path folder, int rounds, Workload workload)
      throws IOException, InterruptedException {
    List<Contender> plain = contenders(workload, SetUp.PLAIN);
    List<Contender> fast = contenders(workload, SetUp.PLUGIN);
    Contender guarded = new Contender(RIVALS.get(0), workload, SetUp.GUARD);
    Map<Contender, List<Double>> times = new LinkedHashMap<>();
    Stream.of(plain, fast, workload == Workload.PARQUET ? List.of(guarded) : List.<Contender>of())
        .flatMap(List::stream)
        .forEach(contender -> times.put(contender, new ArrayList<>()));
    // Lists the classes for the archive, which all of them share.
    fast.get(0).seconds(folder);
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<Contender, List<Double>> entry : times.entrySet()) {
        entry.getValue().add(entry.getKey().seconds(folder));
      }
    }
    printRow("no flags", plain.get(0), plain, times);
    printRow("the plugin", fast.get(0), plain, times);
    printRow("the same flags and settings for all", fast.get(0), fast, times);
    if (times.containsKey(guarded)) {
      double with = Stopwatch.median(times.get(guarded));
      System.out.printf(
          Locale.ROOT,
          "| %s | the guard on the shared session | | %.1f s (%+.0f%%) | |%n",
          workload.title,
          with,
          100 * (with / Stopwatch.median(times.getOrDefault(plain.get(1), List.of())) - 1));
    }
  }

  private static List<Contender> contenders(Workload workload, SetUp setUp) {
    return Stream.concat(Stream.of("WithPlanassert"), RIVALS.stream())
        .map(name -> new Contender(name, workload, setUp))
        .toList();
  }

  private static void printRow(
      String setUp, Contender ours, List<Contender> all, Map<Contender, List<Double>> times) {
    double own = Stopwatch.median(times.getOrDefault(ours, List.of()));
    String rivals =
        all.stream()
            .skip(1)
            .map(rival -> Stopwatch.median(times.getOrDefault(rival, List.of())))
            .map(rival -> String.format(Locale.ROOT, "%.1f s (%.2fx)", rival, rival / own))
            .collect(joining(" | "));
    System.out.printf(
        Locale.ROOT, "| %s | %s | %.1f s | %s |%n", ours.workload().title, setUp, own, rivals);
  }
}
