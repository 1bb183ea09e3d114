package io.github.planassert.plan;

import java.util.List;

/**
 * What the query said before the optimizer rewrote it.
 *
 * @param joins how many joins it wrote out
 * @param caches how many Datasets its session had cached
 * @param declaredTables the tables that the test declared a size for, as it named them
 * @param actualTables those whose data it declared to be the real thing; {@code "*"} stands for all
 */
public record Query(
    List<Source> sources,
    List<Hint> hints,
    int joins,
    int caches,
    List<String> declaredTables,
    List<String> actualTables) {
  public Query {
    sources = List.copyOf(sources);
    hints = List.copyOf(hints);
    declaredTables = List.copyOf(declaredTables);
    actualTables = List.copyOf(actualTables);
  }
}
