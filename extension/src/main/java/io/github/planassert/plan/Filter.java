package io.github.planassert.plan;

import java.util.List;

/**
 * A filter that reached a scan.
 *
 * @param inferred whether it is a not-null check that Spark added by itself, or one on a partition
 *     column, which keeps every real partition
 */
public record Filter(List<String> columns, boolean inferred) {
  public Filter {
    columns = List.copyOf(columns);
  }
}
