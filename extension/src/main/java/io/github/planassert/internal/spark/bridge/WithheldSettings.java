package io.github.planassert.internal.spark.bridge;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The store of a session's settings, which ignores certain keys with certain values. Spark has no
 * hook for a change of a setting, and {@code getOrCreate()} applies all of a job's own.
 */
public final class WithheldSettings extends HashMap<String, String> {
  private static final long serialVersionUID = 1;

  private final Set<Map.Entry<String, String>> withheld;

  private WithheldSettings(Map<String, String> settings, Set<Map.Entry<String, String>> withheld) {
    super(settings);
    this.withheld = withheld;
  }

  public static void keepFrom(SparkSession session, Set<Map.Entry<String, String>> withheld) {
    if (!withheld.isEmpty()) {
      Map<String, String> store =
          Collections.synchronizedMap(new WithheldSettings(Sessions.settings(session), withheld));
      SparkObject conf = SparkObject.of(Sessions.conf(session));
      conf.setField("settings", store);
      conf.setField(
          "reader", SparkObject.create("org.apache.spark.internal.config.ConfigReader", store));
    }
  }

  @Override
  public @Nullable String put(String key, String value) {
    return withheld.contains(Map.entry(key, value)) ? get(key) : super.put(key, value);
  }
}
