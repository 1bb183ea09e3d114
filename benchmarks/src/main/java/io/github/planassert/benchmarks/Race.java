package io.github.planassert.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times whole JVMs of each contender in turn, and prints medians and ratios. */
public final class Race {
  private static final List<String> CONTENDERS =
      List.of("WithPlanassert", "WithSharedSession", "WithTestingBase");
  private static final List<String> OPENS =
      Stream.of("java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar")
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .toList();
  private static final List<String> FAST =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:CompileThresholdScaling=0.2",
          "-XX:ReservedCodeCacheSize=256m",
          "-XX:+UseParallelGC",
          "-XX:MetaspaceSize=256m",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:ArchiveRelocationMode=0");

  private final Path folder;

  private Race(Path folder) {
    this.folder = folder;
  }

  /** Takes a folder to work in and the number of rounds. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Race race = new Race(Files.createDirectories(Path.of(arguments[0]).toAbsolutePath()));
    Files.writeString(
        race.folder.resolve("log4j2.properties"),
        "rootLogger.level = error\nrootLogger.appenderRef.c.ref = c\nappender.c.type = Console\nappender.c.name = c\n");
    for (String contender : CONTENDERS) {
      race.writeArchive(contender);
    }
    System.out.println(
        "| work | flags | planassert | shared session | spark-testing-base |\n| --- | --- | --- | --- | --- |");
    race.compare("one test", 1, Integer.parseInt(arguments[1]));
    race.compare("100 tests", Workload.CLASSES, Integer.parseInt(arguments[1]));
  }

  /**
   * As the fast profile does: one run lists the classes, and the archive is made from that list.
   */
  private void writeArchive(String contender) throws IOException, InterruptedException {
    Path list = folder.resolve(contender + ".list");
    List<String> listing = new ArrayList<>(flags(contender, false));
    listing.addAll(OPENS);
    listing.add("-XX:DumpLoadedClassList=" + list);
    seconds(contender, Workload.CLASSES, listing);
    seconds(
        contender,
        Workload.CLASSES,
        List.of("-Xshare:dump", "-XX:SharedClassListFile=" + list, archiveOf(contender)));
  }

  private String archiveOf(String contender) {
    return "-XX:SharedArchiveFile=" + folder.resolve(contender + ".jsa");
  }

  private void compare(String work, int classes, int rounds)
      throws IOException, InterruptedException {
    double[][][] times = new double[2][CONTENDERS.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < CONTENDERS.size(); i++) {
        times[0][i][round] = seconds(CONTENDERS.get(i), classes, flags(CONTENDERS.get(i), false));
        times[1][i][round] = seconds(CONTENDERS.get(i), classes, flags(CONTENDERS.get(i), true));
      }
    }
    printRow(work, "none", times[0][0], times[0]);
    printRow(work, "fast profile, planassert only", times[1][0], times[0]);
    printRow(work, "fast profile, all", times[1][0], times[1]);
  }

  private static void printRow(String work, String flags, double[] own, double[][] all) {
    String rivals =
        Stream.of(all[1], all[2])
            .map(
                rival ->
                    String.format(
                        Locale.ROOT, "%.1f s (%.2fx)", median(rival), median(rival) / median(own)))
            .collect(joining(" | "));
    System.out.printf(Locale.ROOT, "| %s | %s | %.1f s | %s |%n", work, flags, median(own), rivals);
  }

  static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  /**
   * The rivals need the JDK's packages opened and their logs silenced; planassert needs nothing.
   */
  private List<String> flags(String contender, boolean fast) {
    boolean rival = !contender.equals(CONTENDERS.get(0));
    List<String> flags = new ArrayList<>(rival || fast ? OPENS : List.of());
    if (rival) {
      flags.add("-Dlog4j2.configurationFile=" + folder.resolve("log4j2.properties").toUri());
    }
    if (fast) {
      flags.addAll(FAST);
      flags.add(archiveOf(contender));
    }
    return flags;
  }

  private double seconds(String contender, int classes, List<String> flags)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-DtestsPerClass=" + (classes == 1 ? 1 : Workload.TESTS_PER_CLASS)));
    command.addAll(flags);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Launch.class.getName(),
            contender,
            String.valueOf(classes)));
    Path log = folder.resolve("last.log");
    long start = System.nanoTime();
    if (new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor()
        != 0) {
      throw new IllegalStateException(contender + " failed:\n" + Files.readString(log));
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
