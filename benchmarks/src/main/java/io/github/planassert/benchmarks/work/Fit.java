package io.github.planassert.benchmarks.work;

import io.github.planassert.internal.work.Cost;
import io.github.planassert.internal.work.Work;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Finds the weights under which the estimates are nearest to the measured times. */
final class Fit {
  /**
   * What counts is the ratio within a pair. The times themselves only hold the weights to
   * nanoseconds.
   */
  private static final double ABSOLUTE = 0.25;

  /** By how much two measurements of one job differ. */
  private static final double NOISE = 0.1;

  /** A pair, estimated and measured. The times are scaled up like the tables. */
  record Sample(
      String name, Work before, Work after, double timeBefore, double timeAfter, boolean fails) {
    double measured() {
      return timeAfter / timeBefore;
    }

    double estimated() {
      return after.time() / before.time();
    }
  }

  private Fit() {}

  /** By coordinate descent on the logarithms of the errors, from equal weights. */
  static Map<Cost, Double> weights(List<Sample> samples) {
    Map<Cost, Double> weights = new EnumMap<>(Cost.class);
    Arrays.stream(Cost.values()).forEach(cost -> weights.put(cost, 10.0));
    for (double step = 2; step > 1.005; step = Math.pow(step, 0.98)) {
      for (Cost cost : Cost.values()) {
        for (double factor : new double[] {step, 1 / step}) {
          Map<Cost, Double> moved = new EnumMap<>(weights);
          moved.computeIfPresent(cost, (unused, weight) -> Math.max(0.1, weight * factor));
          if (error(samples, moved) < error(samples, weights)) {
            weights.putAll(moved);
          }
        }
      }
    }
    return weights;
  }

  private static double error(List<Sample> samples, Map<Cost, Double> weights) {
    double sum = 0;
    for (Sample sample : samples) {
      double before = Math.log(timeOf(sample.before(), weights) / sample.timeBefore());
      double after = Math.log(timeOf(sample.after(), weights) / sample.timeAfter());
      sum += sizeOf(after - before) + ABSOLUTE * (sizeOf(before) + sizeOf(after));
    }
    return sum;
  }

  /**
   * Not its square, with which the few pairs that no weight can explain would decide all the
   * weights.
   */
  private static double sizeOf(double error) {
    return Math.sqrt(error * error + NOISE * NOISE);
  }

  private static double timeOf(Work work, Map<Cost, Double> weights) {
    return weights.entrySet().stream()
        .mapToDouble(
            weight -> weight.getValue() * work.amounts().getOrDefault(weight.getKey(), 0.0))
        .sum();
  }
}
