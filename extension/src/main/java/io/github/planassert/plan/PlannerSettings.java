package io.github.planassert.plan;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/**
 * The settings under which a plan was made.
 *
 * @param adaptiveBroadcastThreshold the threshold for sizes measured while the query runs
 * @param broadcastLimit the size at which a broadcast fails
 */
public record PlannerSettings(
    long broadcastThreshold,
    long adaptiveBroadcastThreshold,
    long broadcastLimit,
    Set<Feature> enabled) {
  /** The name of the setting behind {@link #broadcastThreshold()}. */
  public static final String THRESHOLD_KEY = "spark.sql.autoBroadcastJoinThreshold";

  /** The name of the setting behind {@link #adaptiveBroadcastThreshold()}. */
  public static final String ADAPTIVE_THRESHOLD_KEY =
      "spark.sql.adaptive.autoBroadcastJoinThreshold";

  /** A setting that is either on or off. */
  public enum Feature {
    CASE_SENSITIVE("spark.sql.caseSensitive"),
    ADAPTIVE("spark.sql.adaptive.enabled"),
    COST_BASED("spark.sql.cbo.enabled"),
    PREFER_SORT_MERGE("spark.sql.join.preferSortMergeJoin"),
    EXCHANGE_REUSE("spark.sql.exchange.reuse"),
    SUBQUERY_REUSE("spark.sql.execution.reuseSubquery"),
    DYNAMIC_PRUNING("spark.sql.optimizer.dynamicPartitionPruning.enabled"),
    NESTED_PRUNING("spark.sql.optimizer.nestedSchemaPruning.enabled"),
    BUCKETING("spark.sql.sources.bucketing.enabled"),
    STORAGE_PARTITIONED_JOIN("spark.sql.sources.v2.bucketing.enabled"),
    SKEW_JOIN("spark.sql.adaptive.skewJoin.enabled"),
    FORCE_SKEW_JOIN("spark.sql.adaptive.forceOptimizeSkewedJoin"),
    PARQUET_PUSHDOWN("spark.sql.parquet.filterPushdown"),
    ORC_PUSHDOWN("spark.sql.orc.filterPushdown"),
    CSV_PUSHDOWN("spark.sql.csv.filterPushdown.enabled"),
    JSON_PUSHDOWN("spark.sql.json.filterPushdown.enabled"),
    AVRO_PUSHDOWN("spark.sql.avro.filterPushdown.enabled");

    private final String key;

    Feature(String key) {
      this.key = key;
    }

    public String key() {
      return key;
    }

    /** The switch for a file format's pushdown; empty for a format that has none. */
    public static Optional<Feature> pushdownOf(String format) {
      return Arrays.stream(values())
          .filter(feature -> feature.name().equalsIgnoreCase(format + "_PUSHDOWN"))
          .findFirst();
    }
  }

  public PlannerSettings {
    enabled = Set.copyOf(enabled);
  }

  public boolean has(Feature feature) {
    return enabled.contains(feature);
  }

  public boolean caseSensitive() {
    return has(Feature.CASE_SENSITIVE);
  }

  /** Whether two names are the same under {@code spark.sql.caseSensitive}. */
  public boolean sameName(String one, String other) {
    return caseSensitive() ? one.equals(other) : one.equalsIgnoreCase(other);
  }
}
