package io.github.planassert.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A read of a table, of files or of rows in memory. */
public final class Scan extends AbstractNode implements Input {
  private final Table table;
  private final Origin origin;
  private final String format;
  private final Size size;
  private final @Nullable Long fileBytes;
  private final @Nullable Size data;
  private final Columns columns;
  private final Filters filters;
  private final Layout layout;
  private final Reading reading;
  private final Supplier<Statistics> statistics;
  private final Lines lines;

  /** Where the query does what with a scan's columns. */
  public interface Lines {
    /** The filter on a column, whether or not that reached the scan, or else the nearest filter. */
    Optional<Location> ofFilterOn(String column);

    /** The step that computes with a column, or else the last that selects it. */
    Optional<Location> ofUse(String column);

    /** The last step of the query above the scan. */
    Optional<Location> ofResult();
  }

  /**
   * How the scan gets at its rows.
   *
   * @param folders the partitions that its path names, as filters
   * @param inSingleTask whether it reads one file that cannot be split, or uses one JDBC connection
   * @param infersSchema whether the job read the data through once more, to find its schema
   */
  public record Reading(List<Filter> folders, boolean inSingleTask, boolean infersSchema) {
    public Reading {
      folders = List.copyOf(folders);
    }
  }

  /** The format of rows that the program made itself. */
  public static final String IN_MEMORY = "in-memory";

  /**
   * The columns of a scan, each nested field by its own dotted path.
   *
   * @param all those of the table
   * @param read those taken from the data; partition values are not
   * @param onlyTested those of them that only a filter needs
   * @param unnamed in a guarded plan, what the code does with columns that it does not name; null
   *     if it does not keep them
   */
  public record Columns(
      List<String> all, List<String> read, List<String> onlyTested, @Nullable Unnamed unnamed) {
    public Columns {
      onlyTested = List.copyOf(onlyTested);
      all = List.copyOf(all);
      read = List.copyOf(read);
    }
  }

  /**
   * Says that the code keeps whatever columns a table has.
   *
   * @param dropped those that it leaves out all the same
   * @param compared those by which it compares whole rows, as {@code distinct()} does
   */
  public record Unnamed(Set<String> dropped, Set<String> compared) {
    public Unnamed {
      dropped = Set.copyOf(dropped);
      compared = Set.copyOf(compared);
    }
  }

  /**
   * What became of the query's filters.
   *
   * @param readable false for a source that does not reveal which filters it took
   * @param refusal why this source takes no filter on a data column, or null if it does
   * @param dynamic partition columns that are pruned at run time
   * @param abandoned partition columns whose planned dynamic pruning ends as {@code true}
   */
  public record Filters(
      boolean readable,
      @Nullable String refusal,
      List<Filter> pushed,
      List<Filter> partition,
      List<BlockedFilter> blocked,
      List<String> dynamic,
      List<String> abandoned) {
    public Filters {
      pushed = List.copyOf(pushed);
      partition = List.copyOf(partition);
      blocked = List.copyOf(blocked);
      dynamic = List.copyOf(dynamic);
      abandoned = List.copyOf(abandoned);
    }

    /** The columns with a pushed filter, not counting inferred not-null checks. */
    public List<String> pushedColumns() {
      return columnsOf(pushed);
    }

    /** The columns that prune partitions, not counting inferred not-null checks. */
    public List<String> prunedColumns() {
      return columnsOf(partition);
    }

    private static List<String> columnsOf(List<Filter> filters) {
      return filters.stream()
          .filter(filter -> !filter.inferred())
          .flatMap(filter -> filter.columns().stream())
          .distinct()
          .toList();
    }
  }

  /**
   * How the table is stored.
   *
   * @param buckets the number of buckets; 0 if there are none
   * @param grouped whether the scan hands its rows on bucket by bucket, or partition by partition
   */
  public record Layout(
      List<String> partitionColumns, List<String> bucketColumns, int buckets, boolean grouped) {
    /** Neither partitioned nor bucketed. */
    public static final Layout FLAT = new Layout(List.of(), List.of(), 0, false);

    public Layout {
      partitionColumns = List.copyOf(partitionColumns);
      bucketColumns = List.copyOf(bucketColumns);
    }
  }

  public Scan(
      String operator,
      Table table,
      Origin origin,
      String format,
      Size size,
      @Nullable Long fileBytes,
      @Nullable Size data,
      Columns columns,
      Filters filters,
      Layout layout,
      Reading reading,
      Supplier<Statistics> statistics,
      Lines lines,
      Optional<Location> location,
      List<Node> children) {
    super(operator, location, children);
    this.table = table;
    this.origin = origin;
    this.format = format;
    this.size = size;
    this.fileBytes = fileBytes;
    this.data = data;
    this.columns = columns;
    this.filters = filters;
    this.layout = layout;
    this.reading = reading;
    this.statistics = statistics;
    this.lines = lines;
  }

  public Table table() {
    return table;
  }

  public Origin origin() {
    return origin;
  }

  /**
   * Such as {@code parquet}, {@code delta}, {@code iceberg}, {@code jdbc} or {@link #IN_MEMORY}.
   */
  public String format() {
    return format;
  }

  @Override
  public Size size() {
    return size;
  }

  /** What the files add up to, if the size does not come from them; or null. */
  public @Nullable Long fileBytes() {
    return fileBytes;
  }

  /**
   * How much of the declared table its filters on partitions keep, whatever the planner assumes; or
   * null if no size is declared.
   */
  public @Nullable Size data() {
    return data;
  }

  public Columns columns() {
    return columns;
  }

  public Filters filters() {
    return filters;
  }

  public Layout layout() {
    return layout;
  }

  public Reading reading() {
    return reading;
  }

  public Statistics statistics() {
    return statistics.get();
  }

  public Lines lines() {
    return lines;
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public List<Origin> origins() {
    return List.of(origin);
  }

  @Override
  public List<BlockedFilter> blockedFilters() {
    return filters.blocked();
  }

  @Override
  public String describe() {
    return "Scan " + name() + " " + columns.read();
  }
}
