package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.formats.HiveSettings;
import io.github.planassert.internal.spark.formats.IcebergCatalogs;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.internal.SQLConf;

/** Knows which settings Spark accepts, and which of them need a new context. */
public final class SparkSettings {
  static final String WAREHOUSE = "spark.sql.warehouse.dir";
  static final String EXTENSIONS = "spark.sql.extensions";

  static {
    // Spark knows a setting to be static only once the object that defines it has been loaded.
    SparkObject.module("internal.StaticSQLConf");
  }

  private SparkSettings() {}

  /** Refuses a value that Spark would refuse, and a misspelt key, which Spark would ignore. */
  public static void validate(String key, String value) {
    if (key.equals("spark.master")) {
      throw new IllegalArgumentException(
          "All tests share one master. Name it with the JUnit configuration parameter planassert.master.");
    }
    if (key.equals(WAREHOUSE)) {
      throw new IllegalArgumentException(
          "Each test gets a temporary warehouse of its own, so this setting cannot be used.");
    }
    if (HiveSettings.namesMetastore(key)) {
      throw new IllegalArgumentException(
          "Tests always get an embedded Hive metastore of their own, so that they cannot change yours. Remove the setting, and create the tables in a setup script.");
    }
    // A catalog may have any name, however close to that of a setting.
    if (!key.toLowerCase(Locale.ROOT).startsWith("spark.sql.")
        || key.startsWith(Sessions.CATALOGS)) {
      return;
    }
    SQLConf conf = new SQLConf();
    conf.setConfString(key, value);
    SparkObject entries = SparkObject.module("internal.SQLConf");
    if (!entries.get("containsConfigKey", key).as(Boolean.class)) {
      LevenshteinDistance distance = new LevenshteinDistance(2);
      for (SparkObject entry : entries.list("getConfigEntries")) {
        if (distance.apply(
                key.toLowerCase(Locale.ROOT), entry.string("key").toLowerCase(Locale.ROOT))
            >= 0) {
          throw new IllegalArgumentException(
              "Spark has no such setting, and would ignore it. Did you mean "
                  + entry.string("key")
                  + "?");
        }
      }
    }
  }

  static boolean usesHive(SparkContext context) {
    return "hive".equals(context.conf().get("spark.sql.catalogImplementation", ""));
  }

  /** The wanted settings that can change a plan, and that have another value or none. */
  static Map<String, String> missingFrom(Map<String, String> actual, Map<String, String> wanted) {
    Map<String, String> missing = new HashMap<>(wanted);
    missing
        .entrySet()
        .removeIf(
            entry ->
                entry.getValue().equals(actual.get(entry.getKey()))
                    || !canChangePlan(entry.getKey()));
    return missing;
  }

  /** Spark reads the others once, when it makes the session or first uses the catalog. */
  static boolean canChangeInSession(String key) {
    return !key.startsWith(Sessions.CATALOGS) && !SQLConf.isStaticConfigKey(key);
  }

  /** Not those that only say where a session lives, and so differ between any two. */
  private static boolean canChangePlan(String key) {
    return (key.startsWith("spark.") || key.startsWith("mapred"))
        && !key.matches("spark\\.(app|driver|executor|hadoop\\.hive)\\..*")
        && !key.equals(WAREHOUSE)
        && !key.equals("spark.extraListeners")
        && !OwnFolders.KEYS.contains(key)
        && !IcebergCatalogs.isPlace(key);
  }

  /** Those of the settings that Spark reads only when a context starts. */
  static Map<String, String> forContext(Map<String, String> settings) {
    Map<String, String> fixed = new TreeMap<>(settings);
    fixed
        .keySet()
        .removeIf(
            key ->
                key.equals(EXTENSIONS)
                    || key.startsWith("spark.databricks.")
                    || (key.startsWith("spark.sql.")
                        && !key.startsWith("spark.sql.hive.metastore.")
                        && !SQLConf.isStaticConfigKey(key)));
    return fixed;
  }
}
