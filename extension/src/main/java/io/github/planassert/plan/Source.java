package io.github.planassert.plan;

import java.util.List;

/**
 * One mention of a table in the query as it was written. The optimizer may have removed it.
 *
 * @param aliases the view names and aliases around it, innermost first
 */
public record Source(int id, Table table, List<Alias> aliases) {
  /**
   * A view name or alias.
   *
   * @param occurrence equal for the sources under one use of the name
   */
  public record Alias(String name, int occurrence) {}

  public Source {
    aliases = List.copyOf(aliases);
  }
}
