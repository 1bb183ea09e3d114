package io.github.planassert.plan;

/** Work that Spark does once, however many operators use its result. */
public sealed interface Shared extends Node permits Shuffle, Broadcast, Subquery {
  /** Equal for the nodes of one plan that stand for the same piece of work. */
  int workId();
}
