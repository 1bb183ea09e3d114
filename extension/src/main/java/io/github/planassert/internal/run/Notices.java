package io.github.planassert.internal.run;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the user what fails no test. The Gradle plugin knows such a line by its start. */
public final class Notices {
  private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();

  private Notices() {}

  /** Once in a JVM, however many classes give cause. */
  public static void once(String text) {
    if (TOLD.add(text)) {
      System.err.println("planassert: " + text);
    }
  }
}
