package io.github.planassert.internal.spark.sizes;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is stated of a table's partitions.
 *
 * @param count how many there are, or 0 if that is not stated
 * @param listed the bytes of each by its folder, such as {@code day=1/region=eu}; empty if they are
 *     equally large
 * @param unmeasured the folders for which a Hive metastore has no size, or {@link #SOME}
 */
public record Partitions(long count, Map<String, Long> listed, Set<String> unmeasured) {
  /** Stands for folders that are not named. */
  public static final String SOME = "*";

  /** Nothing is stated. */
  public static final Partitions UNSTATED = new Partitions(0, Map.of(), Set.of());

  public static Partitions equal(long count) {
    return new Partitions(count, Map.of(), Set.of());
  }

  public static Partitions of(Map<String, Long> listed) {
    return new Partitions(listed.size(), listed, Set.of());
  }

  public Partitions withUnmeasured(Set<String> folders) {
    return new Partitions(count, listed, folders);
  }

  /** Without their values. */
  public Partitions unnamed() {
    return UNSTATED.withUnmeasured(unmeasured.isEmpty() ? Set.of() : Set.of(SOME));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partitions partitions
        && count == partitions.count
        && listed.equals(partitions.listed)
        && unmeasured.equals(partitions.unmeasured);
  }

  /** Not of the list, which can be very long. */
  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }
}
