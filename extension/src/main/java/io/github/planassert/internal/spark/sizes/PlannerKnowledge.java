package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Size;
import java.util.Set;
import org.apache.spark.sql.internal.SQLConf;

/** Works out what production's planner would know of a table of a declared size, and no more. */
final class PlannerKnowledge {
  private PlannerKnowledge() {}

  /** The mark for a relation that holds so much data. */
  static Mark of(SparkObject leaf, DeclaredSize size, Extent data) {
    Storage storage = Storage.of(leaf);
    boolean inCatalog = Tables.of(leaf).filter(table -> !table.identifier().isEmpty()).isPresent();
    boolean isV2 = leaf.is("DataSourceV2Relation");
    Extent files = data.times(SQLConf.get().fileCompressionFactor());
    Extent withoutStatistics =
        switch (storage) {
          case FILES -> files;
          case TABLE_FORMAT -> isV2 ? data : files;
          case CATALOG_PARTITIONS, HIVE, SILENT -> Extent.UNKNOWN;
          case OTHER -> data;
        };
    Extent planned;
    if (storage == Storage.SILENT) {
      planned = Extent.UNKNOWN;
    } else if (size.hasStatistics().isPresent()) {
      planned = size.hasStatistics().get() ? data : withoutStatistics;
    } else if (storage == Storage.HIVE && Storage.partitionColumnsOf(leaf).isEmpty()) {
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
                  "analyzed = true or analyzed = false in the size of "
                      + size.table()
                      + ", as it is in production, or a snapshot"));
    } else {
      planned = withoutStatistics;
    }
    Mark mark = new Mark(size, data, planned, 1, Set.of());
    boolean mayBeCounted =
        storage != Storage.SILENT
            && size.hasStatistics().isEmpty()
            && (isV2 ? storage == Storage.TABLE_FORMAT : inCatalog);
    return mayBeCounted && (SQLConf.get().cboEnabled() || SQLConf.get().planStatsEnabled())
        ? uncounted(mark.with(Mark.Trait.UNCOUNTED))
        : mark;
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
}
