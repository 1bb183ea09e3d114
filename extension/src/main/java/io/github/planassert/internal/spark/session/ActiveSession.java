package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.SparkObject;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Makes a session the one that {@code getOrCreate()} finds, and then puts back what was there. */
final class ActiveSession implements AutoCloseable {
  private final SparkObject sessions = SparkObject.module(SparkObject.classic("SparkSession"));
  private final Optional<SparkObject> active = sessions.find("getActiveSession");
  private final Optional<SparkObject> fallback = sessions.find("getDefaultSession");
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
    return SparkObject.module(SparkObject.classic("SparkSession"))
        .find("getActiveSession")
        .map(session -> session.as(SparkSession.class));
  }

  @Override
  public void close() {
    active.ifPresentOrElse(
        session -> sessions.run("setActiveSession", session), SparkSession::clearActiveSession);
    if (alsoDefault) {
      fallback.ifPresentOrElse(
          session -> sessions.run("setDefaultSession", session), SparkSession::clearDefaultSession);
    }
  }
}
