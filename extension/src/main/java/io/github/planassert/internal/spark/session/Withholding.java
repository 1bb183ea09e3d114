package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Parsers;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SettingsStore;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * Keeps the application's places from one session and those that come from it, when the job under
 * test applies its settings again.
 */
final class Withholding {
  private static final Set<Withholding> OPEN = ConcurrentHashMap.newKeySet();

  private final Set<Map.Entry<String, String>> withheld;
  private final Set<SparkSession> covered = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable SparkSession own;

  Withholding(Set<Map.Entry<String, String>> withheld) {
    this.withheld = withheld;
  }

  /** The keys among these settings that a running class or test withholds with these values. */
  static List<String> keysIn(Map<String, String> settings) {
    return settings.entrySet().stream()
        .filter(setting -> OPEN.stream().anyMatch(open -> open.withheld.contains(setting)))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** Nothing tells of a new session or a clone until it parses or analyzes something. */
  void injectInto(SparkSessionExtensions extensions) {
    if (withheld.isEmpty()) {
      return;
    }
    extensions.injectParser((session, parser) -> Parsers.watched(parser, text -> cover(session)));
    extensions.injectCheckRule(
        session -> {
          // Spark asks for the rule as it makes the session's analyzer.
          cover(session);
          return plan -> BoxedUnit.UNIT;
        });
  }

  /** Takes the session once it has all that the test states. */
  synchronized void begin(SparkSession session) {
    if (!withheld.isEmpty()) {
      own = session;
      OPEN.add(this);
      cover(session);
    }
  }

  void end() {
    OPEN.remove(this);
  }

  private synchronized void cover(SparkSession session) {
    if (own == null || !covered.add(session)) {
      return;
    }
    Map<String, String> safe = Sessions.settings(own);
    Map<String, String> settings = Sessions.settings(session);
    for (Map.Entry<String, String> setting : withheld) {
      if (settings.remove(setting.getKey(), setting.getValue())
          && safe.containsKey(setting.getKey())) {
        settings.put(setting.getKey(), safe.get(setting.getKey()));
      }
    }
    SettingsStore.of(session).restrict(settings, withheld);
  }
}
