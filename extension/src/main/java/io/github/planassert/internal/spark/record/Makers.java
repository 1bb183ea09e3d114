package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.places.UserFrames;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;

/**
 * The calls that made a session.
 *
 * @param builder called {@code getOrCreate()} for it, or for the session that it comes from
 * @param firstUser first needed its settings or its parser
 */
public record Makers(UserFrames builder, UserFrames firstUser) {
  private static final Map<SparkSession, Makers> OF_SESSIONS =
      Collections.synchronizedMap(new WeakHashMap<>());

  static void note(SparkSession session, UserFrames builder) {
    OF_SESSIONS.put(session, new Makers(builder, UserFrames.here()));
  }

  /** Empty for a session that nothing has used yet, or that lacks planassert's rules. */
  public static Optional<Makers> of(SparkSession session) {
    return Optional.ofNullable(OF_SESSIONS.get(session));
  }
}
