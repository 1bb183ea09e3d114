package io.github.planassert.plan;

import java.util.List;
import java.util.Optional;

/** A read of cached rows. */
public final class CacheRead extends AbstractNode implements Input {
  private final String name;
  private final List<Origin> origins;
  private final Size size;
  private final boolean filled;
  private final int ofJob;
  private final Node cachedPlan;
  private final List<BlockedFilter> blockedFilters;

  public CacheRead(
      String operator,
      String name,
      List<Origin> origins,
      Size size,
      boolean filled,
      int ofJob,
      Node cachedPlan,
      List<BlockedFilter> blockedFilters,
      List<Node> children) {
    super(operator, Optional.empty(), children);
    this.name = name;
    this.origins = List.copyOf(origins);
    this.size = size;
    this.filled = filled;
    this.ofJob = ofJob;
    this.cachedPlan = cachedPlan;
    this.blockedFilters = List.copyOf(blockedFilters);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Origin> origins() {
    return origins;
  }

  @Override
  public Size size() {
    return size;
  }

  /** Whether it has been filled, after which Spark plans with its measured size. */
  public boolean filled() {
    return filled;
  }

  /** A number for the cache if the captured job made it; otherwise -1. */
  public int ofJob() {
    return ofJob;
  }

  /**
   * The plan that fills the cache. It is no work of the query that reads it, and so no child,
   * except in the captured action that does the filling.
   */
  public Node cachedPlan() {
    return cachedPlan;
  }

  @Override
  public List<BlockedFilter> blockedFilters() {
    return blockedFilters;
  }

  @Override
  public String describe() {
    return "Cache read " + name;
  }
}
