package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.PlannerSettings;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The settings and table properties that a snapshot may hold. They steer the planner, and none is a
 * place or a secret.
 */
public final class PlannerKeys {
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
          "delta\\.(autoOptimize\\.optimizeWrite|enableDeletionVectors|columnMapping\\.mode)|write\\.((merge|update|delete)\\.)?(distribution-)?mode");

  private static final Pattern PLANNER_GROUP =
      Pattern.compile(
          "spark\\.sql\\.(adaptive|bucketing|cbo|exchange|join|optimizer|shuffle|statistics)\\.");
  private static final Set<String> OF_MEANING =
      Set.of(
          PlannerSettings.Feature.CASE_SENSITIVE.key(),
          "spark.sql.ansi.enabled",
          "spark.sql.crossJoin.enabled");

  private PlannerKeys() {}

  static boolean isSetting(String key) {
    return SETTINGS.contains(key);
  }

  /**
   * Whether a setting can change the plan of a query that has been analyzed, and nothing that the
   * query means.
   */
  public static boolean onlySteersPlanner(String key) {
    return (isSetting(key) || PLANNER_GROUP.matcher(key).lookingAt()) && !OF_MEANING.contains(key);
  }

  static boolean isTableProperty(String key) {
    return TABLE_PROPERTY.matcher(key).matches();
  }

  /** Those of the session's settings that differ from Spark's defaults. */
  static Map<String, String> changedIn(SparkSession session) {
    Map<String, String> settings = new TreeMap<>(Sessions.settings(session));
    SQLConf defaults = new SQLConf();
    settings
        .entrySet()
        .removeIf(
            setting ->
                !isSetting(setting.getKey())
                    || (SparkObject.module("internal.SQLConf")
                            .get("containsConfigKey", setting.getKey())
                            .as(Boolean.class)
                        && setting
                            .getValue()
                            .equalsIgnoreCase(defaults.getConfString(setting.getKey()))));
    return settings;
  }
}
