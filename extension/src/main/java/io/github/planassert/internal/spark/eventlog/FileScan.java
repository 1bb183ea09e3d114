package io.github.planassert.internal.spark.eventlog;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.FilterKey;
import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.PartitionFolders;
import io.github.planassert.internal.spark.snapshot.LoggedTable;
import io.github.planassert.plan.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** A scan of files, Delta's included. */
final class FileScan implements LoggedScan {
  private static final Pattern NAME = Pattern.compile("(?s)\\w*Scan (\\S+) ?(.*)");
  private static final Pattern LOCATION =
      Pattern.compile("(?s)(\\w+)(?:\\((\\d{1,9}) paths\\))?\\[(.*)]");
  private static final Pattern BETWEEN_PATHS = Pattern.compile(", (?=[\\w+-]+:/|/|\\.\\.\\.$)");
  private static final Pattern BUCKETS = Pattern.compile("out of (\\d{1,9})");
  private static final Pattern OF_SPARK =
      Pattern.compile(
          "__delta_internal.*|_tmp_metadata.*|_metadata|file_(path|name|size|block_start|block_length|modification_time)"
              + "|row_index|base_row_id|default_row_commit_version");

  private final PlacedScan placed;
  private final PlanNode node;
  private final String name;
  private final String format;
  private final String index;
  private final List<String> paths;
  private final boolean listsAllPaths;
  private final String partitionFilters;
  private final String dataFilters;
  private final Map<String, Optional<DataType>> read;
  private final Map<String, Optional<DataType>> partitions = new LinkedHashMap<>();
  private final Set<String> folders;
  private final boolean showsPartitions;

  private FileScan(PlacedScan placed, Matcher title, Matcher location) {
    this.placed = placed;
    node = placed.node();
    name = title.group(2).contains("/") ? "" : title.group(2).strip();
    index = location.group(1);
    format =
        index.matches(".*(Delta|Tahoe).*")
            ? "delta"
            : index.matches("(InMemory|Catalog|MetadataLog|PrunedInMemory)FileIndex")
                ? title.group(1).toLowerCase(Locale.ROOT)
                : "unknown";
    paths =
        BETWEEN_PATHS.splitAsStream(location.group(3)).filter(path -> path.contains("/")).toList();
    listsAllPaths =
        location.group(2) == null
            ? !location.group(3).endsWith("...")
            : Integer.parseInt(location.group(2)) == paths.size();
    partitionFilters = PlanText.withoutBrackets(node.metadata("PartitionFilters"));
    dataFilters = PlanText.withoutBrackets(node.metadata("DataFilters"));
    read = PlanText.fields(node.metadata("ReadSchema"));
    folders = PartitionFolders.in(paths);

    // The output ends in all the partition columns, unless Spark has cut the list off.
    String output = PlanText.listAfter(node.text(), "");
    boolean isPartitioned = node.metrics().containsKey("number of partitions read");
    if (isPartitioned && !output.endsWith(" more fields")) {
      partitions.putAll(PlanText.attributes(output));
      partitions
          .keySet()
          .removeIf(column -> read.containsKey(column) || OF_SPARK.matcher(column).matches());
    } else if (isPartitioned && !name.isEmpty()) {
      folders.stream()
          .limit(1)
          .flatMap(folder -> Stream.of(folder.split("/", -1)))
          .forEach(part -> partitions.put(part.split("=", 2)[0], Optional.empty()));
    }
    showsPartitions = !isPartitioned || !partitions.isEmpty();
    if (!showsPartitions) {
      Pattern.compile("(?:^|, )isnotnull\\((\\w+)#\\d+L?\\)")
          .matcher(partitionFilters)
          .results()
          .forEach(found -> partitions.put(found.group(1), Optional.empty()));
    }
    partitions.replaceAll(
        (column, type) -> type.or(() -> PlanText.typeBy(partitionFilters, column)));
    read.keySet().removeIf(column -> column.startsWith("_") && OF_SPARK.matcher(column).matches());
  }

  static Optional<LoggedScan> of(PlacedScan scan) {
    Matcher title = NAME.matcher(scan.node().name());
    Matcher location = LOCATION.matcher(scan.node().metadata("Location"));
    if (!title.matches()
        || !location.matches()
        || location.group(1).startsWith("DeltaLog")
        || location.group(3).matches("(?s).*/_(delta_log|change_data)\\b.*")) {
      return Optional.empty();
    }
    FileScan files = new FileScan(scan, title, location);
    return files.name.isEmpty() && files.paths.isEmpty() ? Optional.empty() : Optional.of(files);
  }

  @Override
  public String table() {
    if (!name.isEmpty()) {
      return name;
    }
    String folder = Tables.at(paths).fullName();
    // Of many files, the log may list only the first.
    return !listsAllPaths && folder.equals(Table.plainPath(paths.get(0)))
        ? folder.substring(0, Math.max(1, folder.lastIndexOf('/')))
        : folder;
  }

  @Override
  public LoggedTable.Form form() {
    Matcher buckets = BUCKETS.matcher(node.metadata("SelectedBucketsCount"));
    boolean usesBuckets = buckets.find();
    List<String> keys = List.copyOf(PlanText.attributes(placed.clusteredBy()).keySet());
    boolean areColumns =
        keys.size() == placed.clusteredBy().split(",", -1).length
            && Stream.of(placed.clusteredBy().split(", ", -1))
                .allMatch(key -> PlanText.listAfter(node.text(), "").contains(key));
    Map<String, Optional<DataType>> columns = new LinkedHashMap<>(read);
    if (!showsPartitions) {
      partitions.forEach(
          (column, type) -> columns.put(column, type.or(() -> Optional.of(DataTypes.StringType))));
    }
    return new LoggedTable.Form(
        format,
        columns,
        Optional.of(partitions).filter(unused -> showsPartitions),
        usesBuckets
            ? Integer.parseInt(buckets.group(1))
            : node.metadata().containsKey("Bucketed") ? -1 : 0,
        areColumns ? keys : List.of(),
        name.isEmpty()
            || partitions.isEmpty()
            || !partitionFilters.isEmpty()
            || !index.equals("InMemoryFileIndex"),
        FilterKey.hasDerived(partitionFilters));
  }

  @Override
  public FilterKey filter() {
    return readsFolders()
        ? FilterKey.ofFolders(folders, listsAllPaths && staticFilter().keepsAll())
        : staticFilter();
  }

  @Override
  public Logged.Amount amount(Counts counts, Set<Long> scans) {
    boolean prunesLate = LoggedScan.prunesLate(partitionFilters);
    Optional<Long> planned = counts.of(node, "static size of files read");
    boolean readsSome =
        name.isEmpty()
            && !readsFolders()
            && !(listsAllPaths
                && paths.size() == 1
                && Table.plainPath(paths.get(0)).equals(table()));
    // Delta picks files for a limit, and for a command.
    boolean isAll =
        !readsSome
            && !(skipsFiles()
                && (placed.limited() || index.matches(".*(Batch|Cdc|CDC|Change|Remove).*")));
    boolean skipsRows =
        !dataFilters.isEmpty()
            && !(format.matches("parquet|orc|delta")
                && FilterKey.ofCatalyst(dataFilters, read.keySet()).keepsAll()
                && !LoggedScan.prunesLate(dataFilters));
    return new Logged.Amount(
        planned
            .or(() -> counts.of(node, "size of files read"))
            .map(bytes -> LoggedScan.span(bytes, isAll && (!prunesLate || planned.isPresent())))
            .orElse(null),
        LoggedScan.rowsOf(placed, counts, isAll && !prunesLate && !skipsRows),
        isAll && !prunesLate && !skipsFiles()
            ? counts.of(node, "number of partitions read").orElse(0L)
            : 0);
  }

  private FilterKey staticFilter() {
    return FilterKey.ofCatalyst(
        Stream.of(partitionFilters, skipsFiles() ? dataFilters : "")
            .filter(filters -> !filters.isEmpty())
            .collect(joining(", ")),
        Stream.concat(read.keySet().stream(), partitions.keySet().stream()).toList());
  }

  private boolean skipsFiles() {
    return format.equals("delta") || format.equals("unknown");
  }

  private boolean readsFolders() {
    return name.isEmpty() && !folders.isEmpty() && !skipsFiles();
  }
}
