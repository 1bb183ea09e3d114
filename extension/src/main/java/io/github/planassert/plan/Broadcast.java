package io.github.planassert.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows collected on the driver and sent to every executor. */
public record Broadcast(String operator, int workId, List<Node> children) implements Shared {
  public Broadcast {
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return "Broadcast";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return describe();
  }
}
