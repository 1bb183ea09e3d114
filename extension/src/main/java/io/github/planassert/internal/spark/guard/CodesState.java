package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.record.Recorder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the code has left in Spark for its later queries: settings, views, caches and checkpoints. A
 * test sees those of its class, and never another test's.
 */
final class CodesState {
  private final CodeUnderTest code;
  private final Recorder recorder;
  private final CodesSettings settings;
  private final @Nullable CodesState ofClass;
  private final Set<String> views = ConcurrentHashMap.newKeySet();
  private final List<CodesCaches.Cached> caches = new CopyOnWriteArrayList<>();

  CodesState(Guarding guarding, Recorder recorder, @Nullable CodesState ofClass) {
    code = guarding.code();
    this.recorder = recorder;
    this.ofClass = ofClass;
    settings = new CodesSettings(guarding, ofClass == null ? null : ofClass.settings);
  }

  CodesSettings settings() {
    return settings;
  }

  void addView(String name, UserFrames call) {
    levelOf(call).views.add(name.toLowerCase(Locale.ROOT));
  }

  boolean hasView(String name) {
    return views.contains(name.toLowerCase(Locale.ROOT))
        || (ofClass != null && ofClass.hasView(name));
  }

  /** False for a plan that it has already. */
  boolean add(CodesCaches.Cached cache) {
    return caches().stream().noneMatch(known -> known.plan().value() == cache.plan().value())
        && levelOf(cache.call()).caches.add(cache);
  }

  /** Oldest first. */
  List<CodesCaches.Cached> caches() {
    return Stream.concat(
            Stream.ofNullable(ofClass).flatMap(level -> level.caches().stream()), caches.stream())
        .toList();
  }

  Optional<Recorder.Producer> producerOf(SparkObject leaf) {
    return recorder
        .producerOf(leaf)
        .or(() -> Optional.ofNullable(ofClass).flatMap(level -> level.producerOf(leaf)));
  }

  private CodesState levelOf(UserFrames call) {
    return ofClass != null && code.initializerOf(call).isPresent() ? ofClass : this;
  }
}
