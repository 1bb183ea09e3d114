package io.github.planassert.internal.spark.eventlog;

import io.github.planassert.internal.spark.sizes.FilterKey;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Span;
import io.github.planassert.internal.spark.snapshot.LoggedTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;

/** A scan of Iceberg's. Its text has neither the types of columns nor the table's partitioning. */
record IcebergScan(PlacedScan placed, String table, FilterKey filter) implements LoggedScan {
  private static final Pattern FILTERS =
      Pattern.compile(
          "(?s)(?:\\[|, )filters=(.*?)(?:, (?:runtimeFilters|groupedBy)=|\\] RuntimeFilters|\\]$)");
  private static final Pattern METADATA_TABLE =
      Pattern.compile(
          ".*\\..*\\..*[.#]((all_)?((data_|delete_)?files|manifests|entries)|partitions|snapshots|history|refs|metadata_log_entries|position_deletes|changes)");
  private static final Pattern COLUMN = Pattern.compile("(?<!isnotnull\\()\\b(\\w+)#\\d");

  static Optional<LoggedScan> of(PlacedScan scan) {
    String table = scan.node().name().substring("BatchScan".length()).strip();
    Matcher filters = FILTERS.matcher(scan.node().text());
    if (table.isEmpty() || !filters.find() || METADATA_TABLE.matcher(table).matches()) {
      return Optional.empty();
    }
    return Optional.of(new IcebergScan(scan, table, FilterKey.ofIceberg(filters.group(1))));
  }

  @Override
  public LoggedTable.Form form() {
    Map<String, Optional<DataType>> columns =
        PlanText.attributes(PlanText.listAfter(placed.node().text(), ""));
    columns
        .keySet()
        .removeIf(
            column ->
                column.matches(
                    "_(file|pos|spec_id|partition|deleted|row_id|last_updated_sequence_number)"));
    return new LoggedTable.Form("iceberg", columns, Optional.empty(), -1, List.of(), true, false);
  }

  @Override
  public Logged.Amount amount(Counts counts, Set<Long> scans) {
    PlanNode node = placed.node();
    boolean prunesLate = LoggedScan.prunesLate(node.text()) || node.text().contains("CopyOnWrite");
    // Spark applies a filter again unless it took whole partitions. Then a reader skips within
    // files.
    boolean skipsRows =
        COLUMN
                .matcher(placed.filter())
                .results()
                .anyMatch(
                    column -> filter.shape().contains(column.group(1).toLowerCase(Locale.ROOT)))
            || counts.of(node, "number of result delete files").orElse(0L) > 0;
    Optional<Long> bytes = counts.of(node, "total data file size (bytes)");
    return new Logged.Amount(
        bytes.map(size -> LoggedScan.span(size, !placed.limited())).orElse(null),
        bytes.equals(Optional.of(0L))
            ? Span.exactly(0)
            : LoggedScan.rowsOf(placed, counts, !prunesLate && !skipsRows),
        0);
  }
}
