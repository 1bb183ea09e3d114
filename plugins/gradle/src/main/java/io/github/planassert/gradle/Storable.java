package io.github.planassert.gradle;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collector;

/** Values for providers, which the configuration cache stores. */
final class Storable {
  private Storable() {}

  /** Gradle 8 cannot read back the list that {@code Stream.toList()} makes. */
  static <T> Collector<T, ?, List<T>> list() {
    return toCollection(ArrayList::new);
  }
}
