package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.SparkObject;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Makes a session the one that {@code getOrCreate()} finds, and then puts back what was there. */
final class ActiveSession implements AutoCloseable {
  private final Optional<SparkSession> active = find();
  private final Optional<SparkSession> fallback = lookUp("getDefaultSession");
  private final boolean alsoDefault;

  /**
   * Activates the session on this thread.
   *
   * @param alsoDefault whether older threads get it too, which is safe only if no other test runs
   */
  ActiveSession(SparkSession session, boolean alsoDefault) {
    this.alsoDefault = alsoDefault;
    SparkSession.setActiveSession(session);
    if (alsoDefault) {
      SparkSession.setDefaultSession(session);
    }
  }

  static Optional<SparkSession> find() {
    return lookUp("getActiveSession");
  }

  @Override
  public void close() {
    active.ifPresentOrElse(SparkSession::setActiveSession, SparkSession::clearActiveSession);
    if (alsoDefault) {
      fallback.ifPresentOrElse(SparkSession::setDefaultSession, SparkSession::clearDefaultSession);
    }
  }

  private static Optional<SparkSession> lookUp(String getter) {
    return SparkObject.module(SparkObject.classic("SparkSession"))
        .find(getter)
        .map(session -> session.as(SparkSession.class));
  }
}
