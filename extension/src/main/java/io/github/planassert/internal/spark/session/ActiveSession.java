package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Makes a session the one that {@code getOrCreate()} finds, and then puts back what was there. */
final class ActiveSession {
  private final Optional<SparkSession> active = lookUp("getActiveSession");
  private final Optional<SparkSession> fallback = lookUp("getDefaultSession");

  ActiveSession(SparkSession session) {
    SparkSession.setActiveSession(session);
    SparkSession.setDefaultSession(session);
  }

  void restore() {
    active.ifPresentOrElse(SparkSession::setActiveSession, SparkSession::clearActiveSession);
    fallback.ifPresentOrElse(SparkSession::setDefaultSession, SparkSession::clearDefaultSession);
  }

  /** A test that timed out on another thread has not put the default session back. */
  static void forget(SparkSession session) {
    if (lookUp("getDefaultSession").filter(found -> found == session).isPresent()) {
      SparkSession.clearDefaultSession();
    }
  }

  private static Optional<SparkSession> lookUp(String getter) {
    return SparkObject.module(SparkObject.classic("SparkSession"))
        .find(getter)
        .map(session -> session.as(SparkSession.class));
  }
}
