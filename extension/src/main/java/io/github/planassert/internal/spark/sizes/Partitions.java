package io.github.planassert.internal.spark.sizes;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is stated of a table's partitions.
 *
 * @param count how many there are, or 0 if that is not stated
 * @param listed the bytes of each by its folder, such as {@code day=1/region=eu}; empty if they are
 *     equally large
 */
public record Partitions(long count, Map<String, Long> listed) {
  /** Nothing is stated. */
  public static final Partitions UNSTATED = new Partitions(0, Map.of());

  public static Partitions equal(long count) {
    return new Partitions(count, Map.of());
  }

  public static Partitions of(Map<String, Long> listed) {
    return new Partitions(listed.size(), listed);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partitions partitions
        && count == partitions.count
        && listed.equals(partitions.listed);
  }

  /** Not of the list, which can be very long. */
  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }
}
