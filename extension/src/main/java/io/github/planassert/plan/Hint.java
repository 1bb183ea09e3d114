package io.github.planassert.plan;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A hint as the query wrote it.
 *
 * @param text such as {@code BROADCAST(countries)}
 * @param kind null if Spark knows no hint of this name
 * @param sources the ids of the sources that it marks; empty if it names no table
 */
public record Hint(String text, @Nullable JoinHint kind, Set<Integer> sources) {
  public Hint {
    sources = Set.copyOf(sources);
  }
}
