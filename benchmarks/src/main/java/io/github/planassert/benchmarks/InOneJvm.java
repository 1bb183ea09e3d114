package io.github.planassert.benchmarks;

import java.util.List;

/** Runs one of the benchmarks that are JUnit classes. */
public final class InOneJvm {
  private InOneJvm() {}

  /** Takes the class's simple name. */
  public static void main(String[] arguments) {
    System.exit(
        Launch.jupiter(List.of(InOneJvm.class.getPackageName() + "." + arguments[0])) > 0 ? 0 : 1);
  }
}
