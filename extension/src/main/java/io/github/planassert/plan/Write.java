package io.github.planassert.plan;

import java.util.List;

/** A command that changes a table. Its children are the queries that it runs to do so. */
public record Write(String operator, Table target, List<Node> children) implements Node {
  public Write {
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return "Write " + target.name() + " (" + operator + ")";
  }
}
