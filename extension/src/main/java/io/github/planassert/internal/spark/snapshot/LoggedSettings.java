package io.github.planassert.internal.spark.snapshot;

import io.github.planassert.internal.spark.bridge.SettingTypes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Gathers the settings with which the queries in event logs were planned. */
public final class LoggedSettings {
  /** Those by which two jobs get different verdicts from equal code and tables. */
  private static final Pattern DECISIVE =
      Pattern.compile(
          "spark\\.sql\\.(autoBroadcastJoinThreshold|adaptive\\.enabled|(join|cbo|bucketing)\\..*|sources\\.(v2\\.)?bucketing\\..*"
              + "|optimizer\\.(excludedRules|disableHints|runtime.*|dynamicPartitionPruning\\..*))");

  private final Set<Map<String, String>> ofJoins = new HashSet<>();
  private final Set<String> varying = new TreeSet<>();
  private Map<String, String> latest = Map.of();
  private long latestTime = -1;

  /**
   * Takes those of one query.
   *
   * @param changed as {@link PlannerKeys#changedAmong} gives them
   */
  public void add(Map<String, String> changed, boolean joins, long time) {
    // Those of a query with a join count for more than any other's.
    if (joins ? ofJoins.isEmpty() || time >= latestTime : ofJoins.isEmpty() && time >= latestTime) {
      latest = changed;
      latestTime = time;
    }
    if (joins) {
      Map<String, String> decisive = new HashMap<>(changed);
      decisive.keySet().removeIf(DECISIVE.asMatchPredicate().negate());
      ofJoins.add(decisive);
    }
  }

  /** For what earlier logs have left in a file. */
  void addEarlier(Map<String, String> settings, List<String> varied) {
    varying.addAll(varied);
    if (latestTime < 0 || !ofJoins.isEmpty()) {
      add(settings, true, -1);
    } else {
      Map<String, String> all = new HashMap<>(latest);
      all.keySet().removeIf(DECISIVE.asMatchPredicate());
      all.putAll(settings);
      latest = all;
    }
  }

  Set<String> varying() {
    Set<String> all = new TreeSet<>(varying);
    ofJoins.stream()
        .flatMap(settings -> settings.keySet().stream())
        .distinct()
        .filter(
            key ->
                ofJoins.stream()
                        .map(settings -> SettingTypes.meaning(key, settings.get(key)))
                        .distinct()
                        .count()
                    > 1)
        .forEach(all::add);
    return all;
  }

  Map<String, String> settled() {
    Map<String, String> settings = new TreeMap<>(latest);
    settings.keySet().removeAll(varying());
    return settings;
  }
}
