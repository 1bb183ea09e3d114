package io.github.planassert.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command that changes a table. Its children are the queries that it runs to do so.
 *
 * @param partitionedBy in a captured job, the partition columns whose values differ between rows
 */
public record Write(String operator, Table target, List<Column> partitionedBy, List<Node> children)
    implements Node {
  /** A write whose partitioning is not known. */
  public Write(String operator, Table target, List<Node> children) {
    this(operator, target, List.of(), children);
  }

  public Write {
    partitionedBy = List.copyOf(partitionedBy);
    children = List.copyOf(children);
  }

  @Override
  public String describe() {
    return "Write " + target.name() + " (" + operator + ")";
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
