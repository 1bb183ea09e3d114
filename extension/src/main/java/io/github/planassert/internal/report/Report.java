package io.github.planassert.internal.report;

import static java.util.Comparator.comparing;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code report.json}.
 *
 * @param baselines those that need a look first
 * @param obsolete the files whose test no longer exists
 * @param guard null if no class was guarded
 */
public record Report(
    int format,
    String acceptCommand,
    List<Entry> baselines,
    List<String> obsolete,
    @Nullable GuardSummary guard) {
  static Report of(
      String acceptCommand,
      Collection<Entry> entries,
      List<String> obsolete,
      Collection<GuardedTest> guarded) {
    return new Report(
        1,
        acceptCommand,
        entries.stream()
            .sorted(
                comparing((Entry entry) -> !entry.verdict().fails())
                    .thenComparing(entry -> !entry.failed())
                    .thenComparing(Entry::status)
                    .thenComparing(comparing(Entry::weight).reversed())
                    .thenComparing(Entry::file))
            .toList(),
        obsolete,
        guarded.isEmpty() ? null : GuardSummary.of(guarded));
  }
}
