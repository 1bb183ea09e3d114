package io.github.planassert.internal.spark.sizes;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of one file, or of the annotations on one class or method. A file can hold a whole
 * catalog, so they are indexed.
 */
public final class SizeList {
  /** Where sizes come from, which says how they are matched. */
  public enum Kind {
    ANNOTATIONS,
    FILE,
    /** Its names are whole catalog names, and fit nothing else. */
    SNAPSHOT
  }

  private final Kind kind;
  private final List<DeclaredSize> sizes;
  private final Map<String, List<DeclaredSize>> byLastPart = new HashMap<>();
  private final List<DeclaredSize> patterns;
  private final Set<String> matched = ConcurrentHashMap.newKeySet();

  /** The place is where the sizes stand, for errors. */
  public SizeList(Kind kind, List<DeclaredSize> declared, String place) {
    Set<String> names = new HashSet<>();
    for (DeclaredSize size : declared) {
      if (size.table().isBlank() || !names.add(size.table().toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException(
            place
                + (size.table().isBlank()
                    ? " has a table with no name."
                    : " is ambiguous: it gives two sizes for \"" + size.table() + "\". Keep one."));
      }
    }
    this.kind = kind;
    sizes = declared.stream().sorted(comparing(SizeList::exactness).reversed()).toList();
    patterns = sizes.stream().filter(DeclaredSize::isPattern).toList();
    sizes.stream()
        .filter(size -> !size.isPattern())
        .forEach(
            size ->
                byLastPart
                    .computeIfAbsent(
                        lastPart(Table.plainPath(size.table())), unused -> new ArrayList<>())
                    .add(size));
  }

  public Kind kind() {
    return kind;
  }

  public List<DeclaredSize> sizes() {
    return sizes;
  }

  /** The names, other than patterns, that no planned query has used. */
  public List<String> unmatched() {
    return sizes.stream()
        .filter(size -> !size.isPattern() && !matched.contains(size.table()))
        .map(DeclaredSize::table)
        .toList();
  }

  /** Of two names that fit one table, the one that spells out more is the more exact. */
  static int exactness(DeclaredSize size) {
    return 2 * size.table().replace("*", "").length() - (size.table().contains("**") ? 1 : 0);
  }

  Optional<DeclaredSize> byName(Table table, boolean caseSensitive) {
    List<DeclaredSize> fitting =
        Stream.concat(Stream.of(table.name(), table.fullName()), table.paths().stream())
            .map(SizeList::lastPart)
            .distinct()
            .flatMap(part -> byLastPart.getOrDefault(part, List.of()).stream())
            .filter(
                size ->
                    kind == Kind.SNAPSHOT
                        ? !table.identifier().isEmpty()
                            && Tables.ofNameOrPath(size.table())
                                .name()
                                .equalsIgnoreCase(table.name())
                        : table.isCalled(size.table(), caseSensitive))
            // Logs name a path so only beside a table of that name, whose fixture has such a folder
            // too.
            .filter(
                size ->
                    table.identifier().isEmpty()
                        || !size.isFromLogs()
                        || !size.table().endsWith("/"))
            .toList();
    fitting.forEach(size -> matched.add(size.table()));
    // A name that ends in a slash is there to tell a path from the table of that name.
    return fitting.stream()
        .max(
            comparing(
                    (DeclaredSize size) ->
                        table.identifier().isEmpty() || !size.table().endsWith("/"))
                .thenComparing(SizeList::exactness));
  }

  Optional<DeclaredSize> byPattern(Table table, boolean caseSensitive) {
    return patterns.stream()
        .filter(size -> table.isCalled(size.table(), caseSensitive))
        .findFirst();
  }

  private static String lastPart(String name) {
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('/')) + 1)
        .replace("`", "")
        .toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SizeList list && sizes.equals(list.sizes);
  }

  @Override
  public int hashCode() {
    return sizes.size();
  }
}
