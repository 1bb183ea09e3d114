package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.read.Pushdown.Term;
import io.github.planassert.internal.spark.sizes.SizedScan;
import io.github.planassert.plan.PlannerSettings;
import io.github.planassert.plan.Scan;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** Reads the pushdown of a V2 scan, for which Spark has no common interface. */
final class ConnectorPushdown {
  private ConnectorPushdown() {}

  static Pushdown of(SparkObject exec, PlannerSettings settings, SQLConf conf) {
    SparkObject scan = SizedScan.unwrap(exec.get("scan"));
    StructType read = scan.get("readSchema").as(StructType.class);
    if (scan.is("FileScan")) {
      String format = scan.type().replaceFirst("Scan$", "").toLowerCase(Locale.ROOT);
      String refusal = Pushdown.refusalOf(format, settings);
      List<Term> pushed =
          refusal == null && scan.has("pushedFilters")
              ? Pushdown.sourceTerms(
                  FormatFilters.taken(format, scan.list("pushedFilters"), read, conf))
              : List.of();
      List<String> partitions =
          List.of(scan.get("fileIndex").get("partitionSchema").as(StructType.class).fieldNames());
      return new Pushdown(
          format,
          true,
          refusal,
          pushed,
          Pushdown.staticTerms(scan.list("partitionFilters")),
          read,
          new Scan.Layout(partitions, List.of(), 0, false));
    }
    Scan.Layout layout = layoutOf(exec);
    if (IcebergScans.isIcebergs(scan)) {
      return ofIceberg(scan, read, layout);
    }
    return new Pushdown(scan.type(), false, null, List.of(), List.of(), read, layout);
  }

  /** The partition columns whose values come from metadata rather than from the data. */
  static List<String> constantColumns(SparkObject exec, Scan.Layout layout) {
    if (!exec.is("BatchScanExec") || exec.get("table").is("FileTable")) {
      return layout.partitionColumns();
    }
    return columnsOf(
        transforms(exec).filter(transform -> transform.string("name").equals("identity")));
  }

  private static Scan.Layout layoutOf(SparkObject exec) {
    List<SparkObject> buckets =
        transforms(exec).filter(transform -> transform.string("name").equals("bucket")).toList();
    int count =
        buckets.stream()
            .flatMap(transform -> transform.list("arguments").stream())
            .filter(argument -> argument.is("Literal"))
            .mapToInt(argument -> (int) argument.number("value"))
            .findFirst()
            .orElse(0);
    boolean grouped =
        exec.get("outputPartitioning").isAny("KeyGroupedPartitioning", "KeyedPartitioning");
    return new Scan.Layout(
        columnsOf(transforms(exec)), columnsOf(buckets.stream()), count, grouped);
  }

  private static Stream<SparkObject> transforms(SparkObject exec) {
    // The table of a MERGE is a wrapper without partitioning.
    return exec
        .probe("table")
        .map(table -> table.is("RowLevelOperationTable") ? table.get("table") : table)
        .stream()
        .flatMap(table -> table.list("partitioning").stream());
  }

  private static List<String> columnsOf(Stream<SparkObject> transforms) {
    return transforms
        .flatMap(transform -> transform.list("references").stream())
        .map(column -> String.join(".", column.strings("fieldNames")))
        .distinct()
        .toList();
  }

  private static Pushdown ofIceberg(SparkObject scan, StructType read, Scan.Layout layout) {
    Optional<List<IcebergScans.Taken>> filters = IcebergScans.filtersOf(scan);
    List<IcebergScans.Taken> taken = filters.orElse(List.of());
    return new Pushdown(
        "iceberg",
        filters.isPresent(),
        null,
        taken.stream().map(filter -> new Term(filter.columns(), filter.shape())).toList(),
        taken.stream()
            .filter(IcebergScans.Taken::prunes)
            .map(
                filter ->
                    new Term(
                        filter.columns().stream()
                            .filter(layout.partitionColumns()::contains)
                            .toList(),
                        filter.shape()))
            .toList(),
        read,
        layout);
  }
}
