package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;

/** Knows the sessions whose test or class has ended, by the state that they share with clones. */
public final class EndedSessions {
  private static final Set<Object> ENDED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private EndedSessions() {}

  static void add(SparkSession session) {
    ENDED.add(Sessions.sharedState(session).value());
  }

  public static boolean include(SparkSession session) {
    return ENDED.contains(Sessions.sharedState(session).value());
  }
}
