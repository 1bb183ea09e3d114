package io.github.planassert.plan;

import java.util.List;

/**
 * A query whose result an operator needs as a value.
 *
 * @param prunes whether it supplies the keys of dynamic partition pruning
 */
public record Subquery(String operator, int workId, boolean prunes, List<Node> children)
    implements Shared {
  public Subquery {
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return prunes ? "Subquery for dynamic pruning" : "Subquery";
  }
}
