package io.github.planassert.plan;

import java.util.Set;

/**
 * The mention of a table that an input reads.
 *
 * @param candidates ids of sources: one, or several where Spark copied part of the query and kept
 *     no trace of which mention is which
 */
public record Origin(Set<Integer> candidates) {
  public Origin {
    candidates = Set.copyOf(candidates);
  }
}
