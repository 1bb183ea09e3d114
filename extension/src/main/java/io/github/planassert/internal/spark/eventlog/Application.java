package io.github.planassert.internal.spark.eventlog;

import static java.util.Objects.requireNonNullElse;

import io.github.planassert.internal.spark.bridge.SettingTypes;
import io.github.planassert.internal.spark.snapshot.PlannerKeys;
import io.github.planassert.plan.PlannerSettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Follows the queries of one application, and reports each scan when its query has ended. */
final class Application {
  /** More than run at once. Past it, the oldest has lost its end. */
  private static final int MOST_OPEN = 500;

  private final Sightings seen;

  private final NavigableMap<Long, Map<Long, PlacedScan>> open = new TreeMap<>();
  private final Map<Map<String, String>, Map<String, String>> settingsByChanges =
      Counts.recent(100);
  private final Map<Map<String, String>, Long> thresholds = Counts.recent(100);
  private @Nullable Map<String, String> environment;
  private Counts counts = new Counts();
  private long time;

  Application(Sightings seen) {
    this.seen = seen;
  }

  Counts counts() {
    return counts;
  }

  /** Several logs may have been joined into one file, and each counts its ids from 0. */
  void start(long timestamp) {
    end();
    counts = new Counts();
    time = timestamp;
  }

  void configure(Map<String, String> settings) {
    environment = settings;
    settingsByChanges.clear();
  }

  /** Takes the settings that the application's code has changed. */
  void startQuery(long id, PlanNode plan, Map<String, String> changes) {
    List<PlacedScan> scans = PlacedScan.in(plan, true);
    Map<String, String> base = environment;
    // A part of a rolling log may come without the first, which has the settings.
    if (base != null && scans.stream().anyMatch(scan -> LoggedScan.of(scan).isPresent())) {
      Map<String, String> settings =
          settingsByChanges.computeIfAbsent(
              changes,
              unused -> {
                Map<String, String> all = new HashMap<>(base);
                all.putAll(changes);
                return PlannerKeys.changedAmong(all);
              });
      seen.settings().add(settings, joins(plan), time);
      for (PlacedScan placed : scans) {
        if (placed.side() != PlacedScan.Side.NONE) {
          LoggedScan.of(placed)
              .ifPresent(scan -> seen.addJoin(scan, placed.side(), thresholdIn(settings)));
        }
      }
    }
    note(id, scans);
  }

  void replan(long id, PlanNode plan) {
    note(id, PlacedScan.in(plan, false));
  }

  void endQuery(long id) {
    Map<Long, PlacedScan> scans = requireNonNullElse(open.remove(id), Map.of());
    boolean withMetastore =
        environment == null
            || Objects.equals(environment.get("spark.sql.catalogImplementation"), "hive");
    for (PlacedScan placed : scans.values()) {
      LoggedScan.of(placed)
          .ifPresent(
              scan ->
                  seen.add(
                      scan,
                      placed.broadcast(),
                      scan.amount(counts, scans.keySet()),
                      time,
                      withMetastore));
    }
  }

  void end() {
    List.copyOf(open.keySet()).forEach(this::endQuery);
  }

  /**
   * Adaptive execution makes a scan anew when it plans again, and only the one that runs gets
   * counts.
   */
  private void note(long id, List<PlacedScan> scans) {
    Map<Long, PlacedScan> ofQuery = open.computeIfAbsent(id, unused -> new LinkedHashMap<>());
    scans.forEach(
        scan ->
            ofQuery.merge(
                scan.node().metrics().getOrDefault(Counts.ROWS, -1L), scan, PlacedScan::and));
    if (open.size() > MOST_OPEN) {
      endQuery(open.firstKey());
    }
  }

  private long thresholdIn(Map<String, String> settings) {
    return thresholds.computeIfAbsent(
        settings,
        unused ->
            Long.parseLong(
                SettingTypes.meaning(
                    PlannerSettings.THRESHOLD_KEY, settings.get(PlannerSettings.THRESHOLD_KEY))));
  }

  private static boolean joins(PlanNode node) {
    return node.name().contains("Join") || node.children().stream().anyMatch(Application::joins);
  }
}
