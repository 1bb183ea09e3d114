package io.github.planassert.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression that rows are joined, shuffled, sorted or grouped by.
 *
 * @param function the cast or function around the columns, or null for a bare column
 */
public record Key(String text, List<Column> columns, @Nullable String function) {
  public Key {
    columns = List.copyOf(columns);
  }

  /** Like {@link #text()}, but a bare column is named with its table. */
  public String qualified() {
    return function == null && columns.size() == 1 ? columns.get(0).qualified() : text;
  }

  static String list(List<Key> keys) {
    return keys.stream().map(Key::text).collect(joining(", "));
  }
}
