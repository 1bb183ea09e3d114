package io.github.planassert.internal.spark.bridge;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A store for a session's settings that ignores certain keys with certain values. Spark has no hook
 * for a change of a setting.
 */
public final class SelectiveSettings extends HashMap<String, String> {
  private static final long serialVersionUID = 1;

  private final Set<Map.Entry<String, String>> ignored;

  private SelectiveSettings(Map<String, String> settings, Set<Map.Entry<String, String>> ignored) {
    super(settings);
    this.ignored = ignored;
  }

  /** Gives the session such a store, which starts with these settings. */
  public static void install(
      SparkSession session, Map<String, String> settings, Set<Map.Entry<String, String>> ignored) {
    Object store = Collections.synchronizedMap(new SelectiveSettings(settings, ignored));
    SparkObject conf = SparkObject.of(Sessions.conf(session));
    conf.setField("settings", store);
    conf.setField(
        "reader", SparkObject.create("org.apache.spark.internal.config.ConfigReader", store));
  }

  @Override
  public @Nullable String put(String key, String value) {
    return ignored.contains(Map.entry(key, value)) ? get(key) : super.put(key, value);
  }
}
