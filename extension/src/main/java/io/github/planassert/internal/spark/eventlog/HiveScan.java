package io.github.planassert.internal.spark.eventlog;

import io.github.planassert.internal.spark.sizes.FilterKey;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Span;
import io.github.planassert.internal.spark.snapshot.LoggedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;

/** A scan through a Hive SerDe. It reports no size, so that is taken from what its stage read. */
record HiveScan(PlacedScan placed, String relation, String filters) implements LoggedScan {
  private static final Pattern READS_WHOLE_FILES =
      Pattern.compile("LazySimpleSerDe|OpenCSVSerde|JsonSerDe");

  static Optional<LoggedScan> of(PlacedScan scan) {
    String text = scan.node().text();
    int relation = text.indexOf("HiveTableRelation");
    if (relation < 0) {
      return Optional.empty();
    }
    int filters = text.indexOf("], [", relation);
    return Optional.of(
        filters < 0
            ? new HiveScan(scan, text.substring(relation), "")
            : new HiveScan(
                scan,
                text.substring(relation, filters + 1),
                PlanText.withoutBrackets(text.substring(filters + "], ".length()))));
  }

  @Override
  public String table() {
    return placed.node().name().substring("Scan hive ".length()).strip();
  }

  @Override
  public LoggedTable.Form form() {
    Map<String, Optional<DataType>> columns = listed("Data Cols");
    Map<String, Optional<DataType>> partitions = listed("Partition Cols");
    columns.putAll(PlanText.attributes(PlanText.listAfter(placed.node().text(), "")));
    columns.keySet().removeAll(partitions.keySet());
    partitions.replaceAll((column, type) -> type.or(() -> PlanText.typeBy(filters, column)));
    return new LoggedTable.Form(
        "hive",
        columns,
        Optional.of(partitions).filter(unused -> relation.contains("Partition Cols")),
        0,
        List.of(),
        true,
        false);
  }

  @Override
  public FilterKey filter() {
    return FilterKey.ofCatalyst(filters, listed("Partition Cols").keySet());
  }

  @Override
  public Logged.Amount amount(Counts counts, Set<Long> scans) {
    boolean readsWhole =
        READS_WHOLE_FILES.matcher(relation).find() && !LoggedScan.prunesLate(filters);
    Span rows = LoggedScan.rowsOf(placed, counts, readsWhole);
    // A metastore may count a table's text without its line breaks, and a reader counts checksums.
    Span size =
        counts
            .rowsOf(placed.node())
            .map(Counts.Rows::stage)
            .filter(
                stage ->
                    rows != null
                        && stage.bytesRead() > 0
                        && stage.counters().stream().filter(scans::contains).count() == 1)
            .map(
                stage ->
                    rows != null && rows.isClosed()
                        ? new Span(stage.bytesRead() / 2, stage.bytesRead())
                        : Span.atLeast(stage.bytesRead() / 2))
            .orElse(null);
    return new Logged.Amount(size, rows, 0);
  }

  /** Spark cuts each list off after a hundred letters. */
  private Map<String, Optional<DataType>> listed(String title) {
    return PlanText.attributes(
        PlanText.listAfter(relation, title).replaceFirst("(?s)[^,]*\\.\\.\\..*", ""));
  }
}
