package io.github.planassert.internal.spark.eventlog;

import io.github.planassert.internal.spark.sizes.FilterKey;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Span;
import io.github.planassert.internal.spark.snapshot.LoggedTable;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one kind of scan from the text and the counts that an event log has for it. */
interface LoggedScan {
  /** Empty for rows in memory, a format's own metadata, and sources that report no size. */
  static Optional<LoggedScan> of(PlacedScan scan) {
    PlanNode node = scan.node();
    if (node.name().startsWith("Scan hive ")) {
      return HiveScan.of(scan);
    }
    if (node.name().startsWith("BatchScan")) {
      return IcebergScan.of(scan);
    }
    return node.metadata().containsKey("Location") ? FileScan.of(scan) : Optional.empty();
  }

  /** Its name in a catalog, or else its path, which has a slash. */
  String table();

  LoggedTable.Form form();

  FilterKey filter();

  /** Takes the ids of the row counts of all its query's scans. */
  Logged.Amount amount(Counts counts, Set<Long> scans);

  /** The rows that a scan gave, which may be fewer than its files hold. */
  static @Nullable Span rowsOf(PlacedScan scan, Counts counts, boolean skipsNone) {
    return counts
        .rowsOf(scan.node())
        .filter(rows -> !scan.repeated())
        .map(
            rows ->
                span(
                    rows.count(),
                    skipsNone && rows.stage().whole() && !scan.limited() && !scan.abandoned()))
        .orElse(null);
  }

  /** Whether it leaves out more as it runs. Pruning that was given up ends as {@code true}. */
  static boolean prunesLate(String filters) {
    return filters
        .replace("dynamicpruningexpression(true)", "")
        .matches("(?s).*(dynamicpruning|[Ss]ubquery).*");
  }

  static Span span(long count, boolean isAll) {
    return isAll ? Span.exactly(count) : Span.atLeast(count);
  }
}
