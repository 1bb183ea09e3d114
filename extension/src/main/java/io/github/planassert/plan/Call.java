package io.github.planassert.plan;

import java.util.List;
import java.util.Optional;

/**
 * The call by which a job started a query.
 *
 * @param method such as {@code count} or {@code parquet}
 * @param stack the user's frames, innermost first, each as {@code com.acme.Job.run(Job.java:88)}
 * @param repeatsByNature whether it is part of a micro-batch, or a checkpoint
 */
public record Call(
    Kind kind,
    String method,
    Optional<Location> location,
    List<String> stack,
    boolean repeatsByNature) {
  /** What becomes of a query's rows. */
  public enum Kind {
    WRITE,
    /** All of them go to the driver at once. */
    COLLECT,
    /** The first few go to the driver. */
    TAKE,
    COUNT,
    OTHER
  }

  public Call {
    stack = List.copyOf(stack);
  }

  /** Whether any frame is in the class, in a class within it, or in the package or below. */
  public boolean isFrom(String classOrPackage) {
    return stack.stream()
        .anyMatch(
            frame ->
                frame.startsWith(classOrPackage + ".") || frame.startsWith(classOrPackage + "$"));
  }

  /** Such as {@code count at Job.java:88}. */
  @Override
  public String toString() {
    return method + location.map(place -> " at " + place).orElse("");
  }
}
