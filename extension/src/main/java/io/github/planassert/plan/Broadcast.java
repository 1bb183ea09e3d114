package io.github.planassert.plan;

import java.util.List;
import java.util.Optional;

/** Rows collected on the driver and sent to every executor. */
public final class Broadcast extends AbstractNode implements Shared {
  private final int workId;

  public Broadcast(String operator, int workId, List<Node> children) {
    super(operator, Optional.empty(), children);
    this.workId = workId;
  }

  @Override
  public int workId() {
    return workId;
  }

  @Override
  public String describe() {
    return "Broadcast";
  }
}
