package io.github.planassert.benchmarks;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.read.PlanReader;
import io.github.planassert.internal.spark.read.Surroundings;
import io.github.planassert.plan.Plan;
import java.util.List;
import org.apache.spark.sql.Dataset;

/** Times pieces of work inside one JVM. */
final class Stopwatch {
  private Stopwatch() {}

  static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  /** The megabytes that this thread allocates for the work. */
  static double megabytes(Runnable work) {
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return (threads.getCurrentThreadAllocatedBytes() - before) / 1e6;
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  /** Reads a Dataset that Spark has already planned, so that only this library's work is timed. */
  static Plan read(Dataset<?> planned) {
    return new PlanReader(
            planned.sparkSession(),
            Sessions.settings(planned.sparkSession()),
            Surroundings.of(Sessions.execution(planned)))
        .read(Sessions.execution(planned), Plan.Phase.INITIAL);
  }
}
