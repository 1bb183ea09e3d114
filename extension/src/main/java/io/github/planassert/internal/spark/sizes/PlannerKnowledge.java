package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.formats.StandIn;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.TableGaps;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Size;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** Works out what production's planner would know of a table of a declared size, and no more. */
final class PlannerKnowledge {
  /** The width of a thousand text columns, which no row is taken to exceed. */
  private static final double WIDEST_ROW = 20_000;

  private PlannerKnowledge() {}

  /** The mark for a stored table, of which so much data is read. */
  static Mark ofTable(SparkObject leaf, DeclaredSize size, Extent data) {
    Mark mark = of(leaf, size, data);
    return rowsPlannedBy(leaf, size)
        .map(rows -> mark.planning(rows.times(widthOf(leaf))))
        .orElseGet(() -> withUnseenColumns(leaf, mark));
  }

  /** The bytes of a view or alias that has the size. */
  static Extent ofResult(SparkObject plan, DeclaredSize size) {
    return size.extentInRows()
        .filter(unused -> size.logged().byRows())
        .map(rows -> rows.times(widthOf(plan)))
        .orElseGet(size::extent);
  }

  /** Present where the format reports rows times width, whatever its files take. */
  static Optional<Extent> rowsPlannedBy(SparkObject leaf, DeclaredSize size) {
    return size.extentInRows()
        .filter(unused -> size.logged().byRows() || IcebergScans.isIcebergs(Tables.sourceOf(leaf)));
  }

  static double widthOf(SparkObject plan) {
    return plan.get("schema").as(StructType.class).defaultSize();
  }

  /** Spark scales a size by the share of the row that is read, which further columns make less. */
  static Mark withUnseenColumns(SparkObject leaf, Mark mark) {
    if (!TableGaps.of(leaf).contains(Gap.Kind.COLUMNS)) {
      return mark;
    }
    Logged logged = mark.declared().logged();
    // A broadcast may be owed to many sparse columns, which take no room in files.
    double widest =
        logged.broadcast()
            ? WIDEST_ROW
            : Math.min(WIDEST_ROW, Flow.RECODING * logged.bytesPerRow().orElse(WIDEST_ROW));
    Extent planned = mark.planned();
    return mark.planning(
        planned.including(
            planned.least() * Resizer.rowWidth(leaf) / widest,
            planned.most(),
            new Size.Doubt(
                mark.declared().table()
                    + " may have more columns than the event logs show, which would make a read of a few smaller",
                TableGaps.remedy(mark.declared().table(), Gap.Kind.COLUMNS))));
  }

  /** The mark for a relation that holds so much data. */
  static Mark of(SparkObject leaf, DeclaredSize size, Extent data) {
    Storage storage = Storage.of(leaf);
    boolean inCatalog = Tables.of(leaf).filter(table -> !table.identifier().isEmpty()).isPresent();
    boolean isV2 = leaf.is("DataSourceV2Relation");
    boolean isFlat = storage == Storage.HIVE && Storage.partitionColumnsOf(leaf).isEmpty();
    Extent files = data.times(SQLConf.get().fileCompressionFactor());
    Extent withoutStatistics =
        switch (storage) {
          case FILES -> files;
          case TABLE_FORMAT -> isV2 ? data : files;
          case HIVE ->
              isFlat && SQLConf.get().fallBackToHdfsForStatsEnabled() ? data : Extent.UNKNOWN;
          case CATALOG_PARTITIONS, SILENT -> Extent.UNKNOWN;
          case OTHER -> data;
        };
    Extent planned;
    if (storage == Storage.SILENT) {
      planned = Extent.UNKNOWN;
    } else if (size.hasStatistics().isPresent()) {
      planned = size.hasStatistics().get() ? data : withoutStatistics;
    } else if (isFlat && !size.isFromLogs()) {
      // Hive keeps the size of such a table by itself.
      planned = data;
    } else if (inCatalog && !isV2 && storage != Storage.TABLE_FORMAT) {
      planned =
          data.including(
              withoutStatistics.least(),
              withoutStatistics.most(),
              new Size.Doubt(
                  "Spark has "
                      + (withoutStatistics.isKnown() ? "another" : "a")
                      + " size for "
                      + size.table()
                      + " only if somebody has run ANALYZE TABLE on it",
                  statingAnalyzed(size)));
    } else if (inCatalog && storage == Storage.TABLE_FORMAT && mayBeInMetastore(leaf, size)) {
      planned = withoutStatistics.including(data.least(), data.most(), inMetastore(size));
    } else {
      planned = withoutStatistics;
    }
    Mark mark =
        new Mark(size, data, inCatalog ? perhapsStale(leaf, size, planned) : planned, 1, Set.of());
    boolean mayBeCounted =
        storage != Storage.SILENT
            && size.hasStatistics().isEmpty()
            && (isV2 ? storage == Storage.TABLE_FORMAT : inCatalog);
    return mayBeCounted && (SQLConf.get().cboEnabled() || SQLConf.get().planStatsEnabled())
        ? uncounted(mark.with(Mark.Trait.UNCOUNTED))
        : mark;
  }

  /**
   * Spark plans by the catalog's size however old that is, and a log has only the size of the
   * files.
   */
  private static Extent perhapsStale(SparkObject leaf, DeclaredSize size, Extent planned) {
    Span suggested = size.logged().byJoins();
    if (suggested == null || !size.isFromLogs() || size.analyzed() != null) {
      return planned;
    }
    double width = Resizer.rowWidth(leaf);
    double least = (double) suggested.least() * width;
    double most =
        suggested.isClosed() ? (double) suggested.most() * width : Double.POSITIVE_INFINITY;
    return planned.most() > least && planned.least() <= most
        ? planned
        : planned.including(
            least,
            most,
            new Size.Doubt(
                "the event logs show a join of "
                    + size.table()
                    + " that its size does not explain, so the job has a hint or the catalog's statistics are out of date",
                "a snapshot; or analyzed = true in the size of "
                    + size.table()
                    + " if its statistics are current, and analyzed = false if it has none"));
  }

  /**
   * With a row count Spark takes rows times width, which differs from the bytes as encodings do.
   */
  static Mark uncounted(Mark mark) {
    String table = mark.declared().table();
    Extent planned = mark.planned();
    return !mark.is(Mark.Trait.UNCOUNTED)
        ? mark
        : mark.planning(
            planned.including(
                planned.least() / Flow.RECODING,
                planned.most() * Flow.RECODING,
                new Size.Doubt(
                    "the cost-based optimizer plans by row counts, and the size of "
                        + table
                        + " has none",
                    "rows = ... in the size of "
                        + table
                        + ", analyzed = false if production has no statistics for it, or a snapshot")));
  }

  /** For a table of a format. Only Delta's take statistics from the catalog. */
  static boolean mayBeInMetastore(SparkObject leaf, DeclaredSize size) {
    return leaf.is("LogicalRelation")
        && !StandIn.isOne(leaf)
        && (size.isFromLogs()
            || SQLConf.get().getConfString("spark.sql.catalogImplementation").equals("hive"));
  }

  static Size.Doubt inMetastore(DeclaredSize size) {
    return new Size.Doubt(
        "if the Hive metastore has a size for "
            + size.table()
            + ", Spark takes that under any filter",
        statingAnalyzed(size));
  }

  private static String statingAnalyzed(DeclaredSize size) {
    return "analyzed = true or analyzed = false in the size of "
        + size.table()
        + ", as it is in production, or a snapshot";
  }
}
