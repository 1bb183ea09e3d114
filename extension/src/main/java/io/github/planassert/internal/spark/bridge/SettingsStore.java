package io.github.planassert.internal.spark.bridge;

import static java.util.Objects.requireNonNullElse;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the map that holds a session's settings. Spark has no hook for a change of
 * one, and its planner reads only the session's own.
 */
public final class SettingsStore extends AbstractMap<String, String> {
  /** Hears of a setting on the thread that sets it. */
  public interface Observer {
    void changed(String key, @Nullable String before, String value);
  }

  private final Map<String, String> shared;

  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<@Nullable Map<String, String>> ofThread = new ThreadLocal<>();

  private volatile Set<Map.Entry<String, String>> ignored = Set.of();
  private volatile @Nullable Observer observer;

  private SettingsStore(Map<String, String> shared) {
    this.shared = shared;
  }

  /** The session's store, which it gets if it has none yet. */
  public static SettingsStore of(SparkSession session) {
    SQLConf conf = Sessions.conf(session);
    synchronized (SettingsStore.class) {
      if (conf.settings() instanceof SettingsStore present) {
        return present;
      }
      SettingsStore store = new SettingsStore(conf.settings());
      SparkObject.of(conf).setField("settings", store);
      SparkObject.of(conf)
          .setField(
              "reader", SparkObject.create("org.apache.spark.internal.config.ConfigReader", store));
      return store;
    }
  }

  /**
   * Leaves it with only these settings, and makes it ignore certain keys with certain values from
   * now on.
   */
  public void restrict(Map<String, String> settings, Set<Map.Entry<String, String>> ignored) {
    this.ignored = ignored;
    shared.putAll(settings);
    shared.keySet().retainAll(settings.keySet());
  }

  /** False if it has an observer already, which it keeps. */
  public synchronized boolean observe(Observer first) {
    boolean isFirst = observer == null;
    observer = requireNonNullElse(observer, first);
    return isFirst;
  }

  /** Runs the work with other settings, which only this thread sees. */
  public <T> T with(Map<String, String> settings, Supplier<T> work) {
    ofThread.set(new HashMap<>(settings));
    try {
      return work.get();
    } finally {
      ofThread.remove();
    }
  }

  @Override
  public @Nullable String put(String key, String value) {
    if (ignored.contains(Map.entry(key, value))) {
      return get(key);
    }
    String before = current().put(key, value);
    Observer listening = observer;
    if (listening != null && ofThread.get() == null) {
      listening.changed(key, before, value);
    }
    return before;
  }

  @Override
  public @Nullable String get(@Nullable Object key) {
    return current().get(key);
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return current().containsKey(key);
  }

  @Override
  public @Nullable String remove(@Nullable Object key) {
    return current().remove(key);
  }

  @Override
  public void clear() {
    current().clear();
  }

  /** A copy, since Spark locks this map and not the one behind it while it goes through them. */
  @Override
  public Set<Map.Entry<String, String>> entrySet() {
    Map<String, String> copy = new HashMap<>();
    current().forEach(copy::put);
    return Collections.unmodifiableMap(copy).entrySet();
  }

  private Map<String, String> current() {
    return requireNonNullElse(ofThread.get(), shared);
  }
}
