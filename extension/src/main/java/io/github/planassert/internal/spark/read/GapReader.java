package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.IcebergScans;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.TableGaps;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.formats.Writes;
import io.github.planassert.internal.spark.snapshot.PlannerKeys;
import io.github.planassert.plan.Table;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.internal.SQLConf;

/** Finds what the tables and settings of a query lack of production's. */
final class GapReader {
  private static final String GROUPING = "spark.sql.iceberg.planning.preserve-data-grouping";

  private GapReader() {}

  static List<Gap> in(List<SparkObject> analyzed, WrittenQuery query, SQLConf conf, boolean joins) {
    List<Gap> gaps = new ArrayList<>();
    for (SparkObject leaf :
        query.mentions().stream()
            .map(WrittenQuery.Mention::leaf)
            .filter(Storage::isRelation)
            .toList()) {
      TableGaps.of(leaf)
          .forEach(
              kind -> Tables.of(leaf).ifPresent(table -> gaps.add(TableGaps.explain(table, kind))));
      if (conf.v2BucketingEnabled()
          && Boolean.parseBoolean(conf.getConfString(GROUPING, "false"))
          && hasNoGroups(leaf)) {
        Table table = Tables.of(leaf).orElseThrow();
        gaps.add(
            new Gap(
                Gap.Kind.LAYOUT,
                table.fullName(),
                "Iceberg can spare a shuffle by the partitions of "
                    + table.name()
                    + ", but only if it has rows",
                "giving it rows in two partitions that the filters keep"));
      }
    }
    for (SparkObject command : analyzed) {
      if (command.isAny("V2WriteCommand", "InsertIntoHadoopFsRelationCommand")) {
        SparkObject target = command.is("V2WriteCommand") ? command.get("table") : command;
        TableGaps.of(target).stream()
            .filter(kind -> kind != Gap.Kind.COLUMNS)
            .forEach(
                kind ->
                    Writes.targetOf(command)
                        .ifPresent(table -> gaps.add(TableGaps.explain(table, kind))));
      }
    }
    for (String key : conf.getConfString(PlannerKeys.VARYING, "").split(",", -1)) {
      if (joins && !key.isEmpty() && !conf.contains(key)) {
        gaps.add(
            new Gap(
                Gap.Kind.SETTING,
                "",
                "the runs in the event logs differ in " + key,
                "this job's value for it in the conf of @SparkLocal, or in the \"settings\" of the sizes file"));
      }
    }
    return gaps.stream().distinct().toList();
  }

  private static boolean hasNoGroups(SparkObject leaf) {
    SparkObject source = Tables.sourceOf(leaf);
    return IcebergScans.isIcebergs(source)
        && !Storage.partitionColumnsOf(leaf).isEmpty()
        && source.get("table").find("currentSnapshot").isEmpty();
  }
}
