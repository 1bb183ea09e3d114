package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.formats.Catalogs;
import io.github.planassert.internal.spark.formats.HiveSettings;
import io.github.planassert.internal.spark.formats.IcebergCatalogs;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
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

  /** What says where and on what the application runs. A local Spark would wait for those CPUs. */
  private static final Pattern DEPLOYMENT =
      Pattern.compile(
          "spark\\.(master|app\\.name|submit\\.deployMode|api\\.mode|task\\.cpus|\\w+\\.resource\\..*)");

  public static ApplicationSettings of(Consumer<SparkConf> code) {
    SparkConf conf = new SparkConf(false);
    code.accept(conf);
    Map<String, String> given = Sessions.settings(conf);
    given.keySet().removeIf(DEPLOYMENT.asMatchPredicate());

    Map<String, String> taken = new TreeMap<>(Catalogs.standInsFor(given));
    SortedSet<String> leftOut = new TreeSet<>();
    given.forEach(
        (key, value) -> {
          if (OwnFolders.KEYS.contains(key)) {
            taken.put(key, OwnFolders.WANTED);
          } else if (hasStandIn(key)) {
            return;
          } else if (!HiveSettings.choosesClient(key) && HarmlessSettings.include(key, value)) {
            taken.put(key, value);
          } else {
            leftOut.add(key);
          }
        });
    // An Iceberg warehouse is taken only to be copied.
    Set<Map.Entry<String, String>> withheld = new HashSet<>(Map.copyOf(given).entrySet());
    withheld.removeIf(
        setting ->
            taken.entrySet().contains(setting) && !IcebergCatalogs.isPlace(setting.getKey()));
    return new ApplicationSettings(taken, leftOut, withheld);
  }

  private static boolean hasStandIn(String key) {
    return key.startsWith(Sessions.CATALOGS)
        || key.equals(SparkSettings.WAREHOUSE)
        || HiveSettings.namesMetastore(key);
  }
}
