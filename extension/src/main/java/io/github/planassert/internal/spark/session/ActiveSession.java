package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Makes a session the one that {@code getOrCreate()} finds, and then puts back what was there. */
final class ActiveSession {
  private final Optional<SparkSession> active = Sessions.activeSession();
  private final Optional<SparkSession> fallback = Sessions.defaultSession();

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
    if (Sessions.defaultSession().filter(found -> found == session).isPresent()) {
      SparkSession.clearDefaultSession();
    }
  }
}
