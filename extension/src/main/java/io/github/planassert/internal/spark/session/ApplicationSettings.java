package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.formats.Catalogs;
import io.github.planassert.internal.spark.formats.HiveSettings;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;

/**
 * What a test gets of an application's own settings code, which names its cluster and its storage.
 *
 * @param taken the harmless settings, and local catalogs and folders in the place of its own
 * @param leftOut the keys that may name an outside place, and that nothing replaces
 * @param withheld the keys and values that must not reach the session when the job sets them again
 */
public record ApplicationSettings(
    Map<String, String> taken, SortedSet<String> leftOut, Set<Map.Entry<String, String>> withheld) {

  /** No test would expect to get these. */
  private static final Set<String> DEPLOYMENT =
      Set.of(
          "spark.master",
          "spark.app.name",
          "spark.submit.deployMode",
          "spark.api.mode",
          SparkSettings.WAREHOUSE);

  public static ApplicationSettings of(Consumer<SparkConf> code) {
    SparkConf conf = new SparkConf(false);
    code.accept(conf);
    Map<String, String> given = Sessions.settings(conf);
    given.keySet().removeAll(DEPLOYMENT);
    given.keySet().removeIf(HiveSettings::namesMetastore);

    Map<String, String> taken = new TreeMap<>(Catalogs.standInsFor(given));
    SortedSet<String> leftOut = new TreeSet<>();
    Set<Map.Entry<String, String>> withheld = new HashSet<>();
    given.forEach(
        (key, value) -> {
          if (isHarmless(key, value)) {
            taken.put(key, value);
            return;
          }
          if (OwnFolders.KEYS.contains(key)) {
            taken.put(key, OwnFolders.WANTED);
          } else if (!key.startsWith(Sessions.CATALOGS)) {
            leftOut.add(key);
          }
          // A job that sets a key of its own making expects to read it back.
          if (key.startsWith("spark.sql.")) {
            withheld.add(Map.entry(key, value));
          }
        });
    return new ApplicationSettings(taken, leftOut, withheld);
  }

  private static boolean isHarmless(String key, String value) {
    return !Catalogs.isOfOne(key)
        && !OwnFolders.KEYS.contains(key)
        && !HiveSettings.choosesClient(key)
        && HarmlessSettings.include(key, value);
  }
}
