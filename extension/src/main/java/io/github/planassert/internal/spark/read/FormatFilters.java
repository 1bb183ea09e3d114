package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.BlockedFilter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Asks a file format which of the filters that Spark offers it can apply. */
final class FormatFilters {
  private FormatFilters() {}

  /** The filters, or the parts of them, that the format's reader uses. */
  static List<SparkObject> taken(
      String format, List<SparkObject> offered, StructType schema, SQLConf conf) {
    // No format compares strings by a collation.
    List<SparkObject> filters = offered.stream().filter(filter -> !isCollated(filter)).toList();
    if (filters.isEmpty()) {
      return filters;
    }
    return switch (format) {
      case "parquet" -> ofParquet(schema, conf).list("convertibleFilters", filters);
      case "orc" -> ofOrc(filters, schema, conf);
      default -> filters;
    };
  }

  /** What makes the format drop the filters on a column: their storage type, or else the format. */
  static String culprit(String format, String column, StructType schema, SQLConf conf) {
    boolean timestamp =
        Arrays.stream(schema.fields())
            .anyMatch(
                field ->
                    field.name().equals(column)
                        && field.dataType().equals(DataTypes.TimestampType));
    return format.equals("parquet")
            && timestamp
            && conf.getConfString("spark.sql.parquet.outputTimestampType").equalsIgnoreCase("INT96")
        ? BlockedFilter.INT96
        : format;
  }

  private static boolean isCollated(SparkObject filter) {
    return filter.is("CollatedFilter")
        || Stream.of("left", "right", "child")
            .flatMap(part -> filter.probe(part).stream())
            .anyMatch(FormatFilters::isCollated);
  }

  /** For files as this session would write them, so that the fixture's own decide nothing. */
  private static SparkObject ofParquet(StructType schema, SQLConf conf) {
    SparkObject settings = SparkObject.of(conf);
    String policy =
        SparkObject.findClass("internal.LegacyBehaviorPolicy").isPresent()
            ? "internal.LegacyBehaviorPolicy"
            : "internal.SQLConf$LegacyBehaviorPolicy";
    return SparkObject.create(
        "execution.datasources.parquet.ParquetFilters",
        SparkObject.create("execution.datasources.parquet.SparkToParquetSchemaConverter", conf)
            .get(
                "convert",
                new StructType(
                    Arrays.stream(schema.fields())
                        .filter(field -> new ParquetFileFormat().supportDataType(field.dataType()))
                        .toArray(StructField[]::new))),
        settings.flag("parquetFilterPushDownDate"),
        settings.flag("parquetFilterPushDownTimestamp"),
        settings.flag("parquetFilterPushDownDecimal"),
        settings.flag("parquetFilterPushDownStringPredicate"),
        settings.get("parquetFilterPushDownInFilterThreshold"),
        conf.caseSensitiveAnalysis(),
        SparkObject.create(
            "catalyst.util.RebaseDateTime$RebaseSpec",
            SparkObject.module(policy).get("CORRECTED")));
  }

  private static List<SparkObject> ofOrc(
      List<SparkObject> filters, StructType schema, SQLConf conf) {
    SparkObject orc = SparkObject.module("execution.datasources.orc.OrcFilters");
    SparkObject types = orc.get("getSearchableTypeMap", schema, conf.caseSensitiveAnalysis());
    return orc.probe("convertibleFilters$default$3")
        .map(more -> orc.list("convertibleFilters", types, filters, more))
        .orElseGet(() -> orc.list("convertibleFilters", types, filters));
  }
}
