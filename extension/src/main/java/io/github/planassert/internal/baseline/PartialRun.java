package io.github.planassert.internal.baseline;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run of only some of the invocations that share a baseline. What the file has beyond their plans
 * may be the others'.
 *
 * @param invocations those that ran; none for a whole run
 */
public record PartialRun(List<String> invocations) {

  /** What was found, and the stored queries that nothing of it takes the place of. */
  public Baseline completed(Baseline found, Baseline stored) {
    if (invocations.isEmpty()) {
      return found;
    }
    Set<String> own =
        stored.queries().stream()
            .filter(query -> query.get(Fact.ONLY).equals(invocations))
            .map(query -> unmarked(query).text())
            .collect(toSet());
    Stream<Step> others =
        Pairing.ofQueries(stored.unmarked().queries(), found.queries())
            .and((was, now) -> readsOtherTablesAlike(was, now, stored))
            .gone()
            .stream()
            .filter(query -> !own.contains(query.text()));
    return new Baseline(found.format(), Stream.concat(found.queries().stream(), others).toList());
  }

  /**
   * What to write. A query that only these invocations have shown says so, and goes once they no
   * longer run it.
   */
  public Baseline accepted(Baseline found, @Nullable Baseline stored) {
    if (invocations.isEmpty()) {
      return found;
    }
    Pairing same =
        Pairing.of(
            stored == null ? List.of() : stored.queries(),
            found.queries(),
            List.of(query -> unmarked(query).text()));
    List<Step> queries = new ArrayList<>();
    same.pairs().forEach(pair -> queries.add(pair.before()));
    same.added()
        .forEach(
            query -> queries.add(found.format() < 3 ? query : query.with(Fact.ONLY, invocations)));
    same.gone().stream()
        .filter(
            query ->
                query.get(Fact.ONLY).isEmpty() || !invocations.containsAll(query.get(Fact.ONLY)))
        .forEach(queries::add);
    return new Baseline(found.format(), queries);
  }

  /** As when a fixture has been renamed. */
  private static boolean readsOtherTablesAlike(Step was, Step now, Baseline stored) {
    return !stored.tables().containsAll(now.tables())
        && was.flatten().stream()
            .map(Step::kind)
            .toList()
            .equals(now.flatten().stream().map(Step::kind).toList());
  }

  static Step unmarked(Step query) {
    return query.with(Fact.ONLY, List.of());
  }
}
