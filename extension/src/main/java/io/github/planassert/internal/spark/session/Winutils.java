package io.github.planassert.internal.spark.session;

import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Explains the failure that Hadoop has in store for Windows users who touch a local file. */
public final class Winutils {
  private static final Pattern SYMPTOM =
      Pattern.compile("winutils|HADOOP_HOME and hadoop\\.home\\.dir are unset|NativeIO\\$Windows");

  private Winutils() {}

  /** The failure itself, unless it is that one. */
  public static Throwable explain(Throwable failure) {
    boolean missing =
        !(failure instanceof AssertionError)
            && Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .anyMatch(cause -> SYMPTOM.matcher(String.valueOf(cause.getMessage())).find());
    return missing
        ? new IllegalStateException(
            "On Windows, Hadoop cannot use local files or tables without winutils.exe and hadoop.dll. Put both in %HADOOP_HOME%\\bin and add that folder to PATH, or run the tests under WSL. Tests on rows in memory need neither.",
            failure)
        : failure;
  }
}
