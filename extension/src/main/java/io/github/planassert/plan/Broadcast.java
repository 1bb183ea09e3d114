package io.github.planassert.plan;

import java.util.List;

/** Rows collected on the driver and sent to every executor. */
public record Broadcast(String operator, int workId, List<Node> children) implements Shared {
  public Broadcast {
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return "Broadcast";
  }
}
