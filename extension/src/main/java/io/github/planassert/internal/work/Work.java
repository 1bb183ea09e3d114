package io.github.planassert.internal.work;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/**
 * An amount of each {@link Cost}, and the bytes that are shown beside them. A difference can be
 * negative.
 */
public record Work(Map<Cost, Double> amounts, double bytesRead, double bytesShuffled) {
  public static final Work NONE = new Work(Map.of(), 0, 0);

  static Work of(Cost cost, double amount) {
    return new Work(Map.of(cost, amount), 0, 0);
  }

  public static Work ofReading(double bytes) {
    return of(Cost.READ_BYTE, bytes);
  }

  /** The estimated CPU time. Only its ratio to another means anything. */
  public double time() {
    return Arrays.stream(Cost.values()).mapToDouble(this::timeOf).sum();
  }

  private double timeOf(Cost cost) {
    return cost.weight() * amounts.getOrDefault(cost, 0.0);
  }

  public Work plus(Work other) {
    Map<Cost, Double> sum = new EnumMap<>(Cost.class);
    sum.putAll(amounts);
    other.amounts.forEach((cost, amount) -> sum.merge(cost, amount, Double::sum));
    return new Work(sum, bytesRead + other.bytesRead, bytesShuffled + other.bytesShuffled);
  }

  public Work minus(Work other) {
    return plus(other.times(-1));
  }

  public Work times(double factor) {
    Map<Cost, Double> product = new EnumMap<>(Cost.class);
    amounts.forEach((cost, amount) -> product.put(cost, amount * factor));
    return new Work(product, bytesRead * factor, bytesShuffled * factor);
  }

  Work and(Cost cost, double amount) {
    return plus(of(cost, amount));
  }

  Work reading(double bytes) {
    return new Work(amounts, bytesRead + bytes, bytesShuffled);
  }

  Work shuffling(double bytes) {
    return new Work(amounts, bytesRead, bytesShuffled + bytes);
  }
}
