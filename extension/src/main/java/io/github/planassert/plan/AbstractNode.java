package io.github.planassert.plan;

import java.util.List;
import java.util.Optional;

/**
 * What every node has. Nodes are no records, since two that look alike are still two pieces of
 * work.
 */
abstract class AbstractNode {
  private final String operator;
  private final Optional<Location> location;
  private final List<Node> children;

  AbstractNode(String operator, Optional<Location> location, List<Node> children) {
    this.operator = operator;
    this.location = location;
    this.children = List.copyOf(children);
  }

  public String operator() {
    return operator;
  }

  public Optional<Location> location() {
    return location;
  }

  public List<Node> children() {
    return children;
  }

  public abstract String describe();

  @Override
  public String toString() {
    return describe();
  }
}
