package io.github.planassert.internal.spark.sizes;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;

/**
 * All the sizes that apply to a session.
 *
 * @param tiers those of each class or method, nearest first; within one, annotations come before
 *     files
 */
public record DeclaredSizes(List<List<SizeList>> tiers) {
  /** No size is declared. */
  public static final DeclaredSizes NONE = new DeclaredSizes(List.of());

  /**
   * The declaration that applies to a table.
   *
   * @param rank the lower, the nearer and the more specific
   */
  record Match(DeclaredSize size, int rank, SizeList.Kind kind) {}

  /** These, then the farther ones. */
  public DeclaredSizes over(DeclaredSizes farther) {
    return new DeclaredSizes(Stream.concat(tiers.stream(), farther.tiers.stream()).toList());
  }

  public boolean isEmpty() {
    return tiers.isEmpty();
  }

  public Stream<SizeList> lists() {
    return tiers.stream().flatMap(List::stream);
  }

  /** The names in annotations that no planned query has used. */
  public List<String> unmatched() {
    return lists()
        .filter(list -> list.kind() == SizeList.Kind.ANNOTATIONS)
        .flatMap(list -> list.unmatched().stream())
        .toList();
  }

  public List<DeclaredSize> all() {
    return lists().flatMap(list -> list.sizes().stream()).toList();
  }

  /** Whether a size is declared for a table, view or alias of an analyzed plan. */
  public boolean names(SparkObject node) {
    return of(node).isPresent();
  }

  /** The size for a table, by its name or by a pattern. */
  public Optional<DeclaredSize> sizeOf(Table table) {
    return of(table, SQLConf.get().caseSensitiveAnalysis()).map(Match::size);
  }

  Optional<Match> of(SparkObject node) {
    boolean caseSensitive = SQLConf.get().caseSensitiveAnalysis();
    if (node.is("SubqueryAlias")) {
      // A pattern is for tables, and so for the views that stand in for them.
      return of(Tables.named(Trees.aliasParts(node), List.of()), caseSensitive)
          .filter(
              match ->
                  (!match.size().isPattern() && match.kind() != SizeList.Kind.SNAPSHOT)
                      || (node.get("child").is("View") && Resizer.isFixture(node)));
    }
    return node.is("LeafNode")
        ? Tables.of(node).flatMap(table -> of(table, caseSensitive))
        : Optional.empty();
  }

  private Optional<Match> of(Table table, boolean caseSensitive) {
    for (int i = 0; i < tiers.size(); i++) {
      int rank = 2 * i;
      List<SizeList> tier = tiers.get(i);
      Optional<Match> found =
          tier.stream()
              .flatMap(
                  list ->
                      list
                          .byName(table, caseSensitive)
                          .map(size -> new Match(size, rank, list.kind()))
                          .stream())
              .findFirst()
              .or(
                  () ->
                      tier.stream()
                          .flatMap(
                              list ->
                                  list
                                      .byPattern(table, caseSensitive)
                                      .map(size -> new Match(size, rank + 1, list.kind()))
                                      .stream())
                          .max(comparing(match -> SizeList.exactness(match.size()))));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }
}
