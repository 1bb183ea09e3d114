package io.github.planassert.plan;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column, traced back through renames to where it was read or computed.
 *
 * @param name with dots between nested fields
 * @param table the name of the table that holds it, or null for a computed column
 * @param spellings every name that the query can call it by, qualified or not
 */
public record Column(String name, @Nullable String table, Set<String> spellings) {
  public Column {
    spellings = Set.copyOf(spellings);
  }

  public String qualified() {
    return table == null ? name : table + "." + name;
  }
}
