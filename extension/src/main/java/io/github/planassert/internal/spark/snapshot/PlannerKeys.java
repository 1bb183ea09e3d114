package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.SettingTypes;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.PlannerSettings;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The settings and table properties that a snapshot may hold. They steer the planner, and none is a
 * place or a secret.
 */
public final class PlannerKeys {
  /** Holds the settings in which event logs differ, with commas between. */
  public static final String VARYING = "spark.sql.planassert.varying";

  public static final String TIME_ZONE = "spark.sql.session.timeZone";
  static final String DEFAULT_CATALOG = "spark.sql.defaultCatalog";

  /** Iceberg's property for the order in which rows are written. */
  static final String SORT_ORDER = "sort-order";

  /** Spark's word for whether the catalog or only the file system knows a table's partitions. */
  static final String PARTITION_PROVIDER = "partitionProvider";

  /** Those that it takes whatever their type is, and whether or not this Spark has them. */
  private static final Set<String> SETTINGS =
      Stream.concat(
              Stream.concat(
                  Arrays.stream(PlannerSettings.Feature.values()).map(PlannerSettings.Feature::key),
                  Stream.of(
                      PlannerSettings.THRESHOLD_KEY,
                      PlannerSettings.ADAPTIVE_THRESHOLD_KEY,
                      "spark.driver.maxResultSize",
                      "spark.databricks.delta.optimizeWrite.enabled")),
              """
      adaptive.advisoryPartitionSizeInBytes adaptive.coalescePartitions.enabled
      adaptive.maxShuffledHashJoinLocalMapThreshold adaptive.nonEmptyPartitionRatioForBroadcastJoin
      adaptive.skewJoin.skewedPartitionFactor adaptive.skewJoin.skewedPartitionThresholdInBytes
      ansi.enabled bucketing.coalesceBucketsInJoin.enabled bucketing.coalesceBucketsInJoin.maxBucketRatio
      cbo.joinReorder.card.weight cbo.joinReorder.dp.star.filter cbo.joinReorder.dp.threshold
      cbo.joinReorder.enabled cbo.planStats.enabled cbo.starSchemaDetection
      constraintPropagation.enabled crossJoin.enabled defaultSizeInBytes
      execution.topKSortFallbackThreshold execution.useObjectHashAggregateExec
      iceberg.aggregate-push-down.enabled iceberg.distribution-mode
              iceberg.planning.preserve-data-grouping legacy.bucketedTableScan.outputOrdering
      legacy.noCharPaddingInPredicate maxBroadcastTableSize optimizeNullAwareAntiJoin
      optimizeNullAwareAntiJoin.broadcastThreshold
      optimizer.dynamicPartitionPruning.fallbackFilterRatio
      optimizer.dynamicPartitionPruning.reuseBroadcastOnly optimizer.dynamicPartitionPruning.useStats
      optimizer.excludedRules optimizer.inSetConversionThreshold optimizer.plannedWrite.enabled
      optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold
      optimizer.runtime.bloomFilter.creationSideThreshold optimizer.runtime.bloomFilter.enabled
      optimizer.singleTaskExecution.enabled optimizer.windowGroupLimitThreshold
      orc.aggregatePushdown parquet.aggregatePushdown parquet.outputTimestampType readSideCharPadding
      requireAllClusterKeysForCoPartition requireAllClusterKeysForDistribution shuffle.partitions
      shuffledHashJoinFactor sources.bucketing.autoBucketedScan.enabled sources.fileCompressionFactor
      sources.partitionOverwriteMode sources.useV1SourceList
      sources.v2.bucketing.pushPartValues.enabled statistics.size.autoUpdate.enabled
      """
                  .lines()
                  .flatMap(Pattern.compile(" ")::splitAsStream)
                  .map(key -> "spark.sql." + key))
          .collect(toSet());

  private static final Pattern TABLE_PROPERTY =
      Pattern.compile(
          "delta\\.(autoOptimize\\.optimizeWrite|enableDeletionVectors|columnMapping\\.mode)|write\\.((merge|update|delete)\\.)?(distribution-)?mode|write\\.spark\\.fanout\\.enabled|format-version|"
              + SORT_ORDER
              + "|"
              + PARTITION_PROVIDER);

  private static final Pattern PLANNER_GROUP =
      Pattern.compile(
          "spark\\.sql\\.(adaptive|bucketing|cbo|exchange|execution(?!\\.(arrow|pandas|py))|join|optimizer|shuffle|statistics|sources\\.v2\\.bucketing)\\.");
  private static final Set<String> OF_MEANING =
      Set.of(
          PlannerSettings.Feature.CASE_SENSITIVE.key(),
          "spark.sql.ansi.enabled",
          "spark.sql.crossJoin.enabled");

  /** Not the last version that Delta wrote, which it keeps among its settings. */
  private static final Pattern OF_SQL =
      Pattern.compile(
          "spark\\.(sql\\.(?!catalog\\.|hive\\.metastore\\.)|databricks\\.delta\\.(?!lastCommit)).*");

  private static final Pattern ONE_WORD = Pattern.compile("[\\w -]{0,40}|-?[\\d.]+(?i:e-?\\d+)?");

  static {
    // Spark knows a setting to be static only once the object that defines it has been loaded.
    SparkObject.module("internal.StaticSQLConf");
  }

  private PlannerKeys() {}

  /** Whether a file may hold it. Production's Spark may have settings that this one lacks. */
  static boolean isSetting(String key, String value) {
    return isListed(key)
        || (isOfSession(key)
            && ((ONE_WORD.matcher(value).matches() && !SettingTypes.isNamedAsAPlace(key))
                || SettingTypes.takesNoPlace(key)));
  }

  private static boolean isListed(String key) {
    return SETTINGS.contains(key) || key.equals(TIME_ZONE) || key.equals(DEFAULT_CATALOG);
  }

  private static boolean isOfSession(String key) {
    return OF_SQL.matcher(key).matches() && !SQLConf.isStaticConfigKey(key);
  }

  /**
   * Whether a setting can change the plan of a query that has been analyzed, and nothing that the
   * query means.
   */
  public static boolean onlySteersPlanner(String key) {
    return (SETTINGS.contains(key) || PLANNER_GROUP.matcher(key).lookingAt())
        && !OF_MEANING.contains(key);
  }

  static boolean isTableProperty(String key) {
    return TABLE_PROPERTY.matcher(key).matches();
  }

  /** Those that may leave production and differ from Spark's defaults. */
  public static Map<String, String> changedAmong(Map<String, String> settings) {
    Map<String, String> changed = new TreeMap<>();
    settings.forEach(
        (key, value) -> {
          boolean isSafe =
              isListed(key)
                  || (isOfSession(key)
                      && (SettingTypes.isRegistered(key)
                          ? SettingTypes.takesNoPlace(key)
                          : value.matches("true|false") && PLANNER_GROUP.matcher(key).lookingAt()));
          if (isSafe
              && SettingTypes.takes(key, value)
              && (key.equals(TIME_ZONE) || !SettingTypes.isDefault(key, value))) {
            changed.put(key, value);
          }
        });
    return changed;
  }
}
