package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.Sessions;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Knows whose a session is, by the shared state that it has in common with its clones. */
public final class SessionOwners {
  private record Owner(Scope scope, @Nullable Long end) {}

  /** A scope drops its sessions when it closes, so a value does not keep its key alive. */
  private static final Map<Object, Owner> OWNERS = Collections.synchronizedMap(new WeakHashMap<>());

  private SessionOwners() {}

  static void opened(SparkSession session, Scope scope) {
    OWNERS.put(keyOf(session), new Owner(scope, null));
  }

  static void closed(SparkSession session) {
    OWNERS.computeIfPresent(
        keyOf(session), (key, owner) -> new Owner(owner.scope(), System.nanoTime()));
  }

  public static boolean isTests(SparkSession session) {
    return scopeOf(session).filter(Scope::isTest).isPresent();
  }

  /** Empty if the session is neither a test's nor a class's. */
  static Optional<Scope> scopeOf(SparkSession session) {
    return ownerOf(session).map(Owner::scope);
  }

  /** Whether the session's test or class had ended by that {@link System#nanoTime()}. */
  public static boolean endedBefore(SparkSession session, long time) {
    return ownerOf(session).map(Owner::end).filter(end -> end - time < 0).isPresent();
  }

  public static boolean haveSameOwner(SparkSession one, SparkSession other) {
    return keyOf(one) == keyOf(other);
  }

  private static Optional<Owner> ownerOf(SparkSession session) {
    return Optional.ofNullable(OWNERS.get(keyOf(session)));
  }

  private static Object keyOf(SparkSession session) {
    return Sessions.sharedState(session).value();
  }
}
