package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.SparkObject;
import org.jspecify.annotations.Nullable;

/** Stands in for a thread-local of Spark's, which keeps the values, and reports each read. */
final class WatchedThreadLocal extends InheritableThreadLocal<@Nullable Object> {
  private final ThreadLocal<@Nullable Object> original;
  private final Runnable onRead;

  private WatchedThreadLocal(ThreadLocal<@Nullable Object> original, Runnable onRead) {
    this.original = original;
    this.onRead = onRead;
  }

  /** Watches the thread-local in a field of the owner. False if the field cannot be replaced. */
  @SuppressWarnings("unchecked")
  static synchronized boolean install(SparkObject owner, String field, Runnable onRead) {
    ThreadLocal<@Nullable Object> held = owner.field(field).orElseThrow().as(ThreadLocal.class);
    return held instanceof WatchedThreadLocal
        || owner.replaceField(field, new WatchedThreadLocal(held, onRead));
  }

  @Override
  public @Nullable Object get() {
    onRead.run();
    return original.get();
  }

  @Override
  public void set(@Nullable Object value) {
    original.set(value);
  }

  @Override
  public void remove() {
    original.remove();
  }
}
