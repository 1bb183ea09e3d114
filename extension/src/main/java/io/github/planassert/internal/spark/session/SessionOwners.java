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
  private record Owner(boolean test, @Nullable Long end) {}

  private static final Map<Object, Owner> OWNERS = Collections.synchronizedMap(new WeakHashMap<>());

  private SessionOwners() {}

  static void opened(SparkSession session, boolean forTest) {
    OWNERS.put(keyOf(session), new Owner(forTest, null));
  }

  static void closed(SparkSession session) {
    OWNERS.computeIfPresent(
        keyOf(session), (key, owner) -> new Owner(owner.test(), System.nanoTime()));
  }

  public static boolean isTests(SparkSession session) {
    return ownerOf(session).filter(Owner::test).isPresent();
  }

  /** Whether the session is neither a test's nor a class's. */
  static boolean isNobodys(SparkSession session) {
    return ownerOf(session).isEmpty();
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
