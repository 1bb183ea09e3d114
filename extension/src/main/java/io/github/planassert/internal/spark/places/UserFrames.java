package io.github.planassert.internal.spark.places;

import io.github.planassert.plan.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The user's part of a call stack.
 *
 * @param called the method of Spark's that the innermost frame calls
 * @param frames innermost first, up to the test framework
 */
public record UserFrames(String called, List<StackTraceElement> frames) {
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(java|javax|jdk|sun|scala|kotlin|org\\.apache\\.(spark|hadoop|iceberg)|io\\.delta|org\\.(assertj|junit)|org\\.sparkproject|com\\.google\\.common|py4j)\\..*|\\$.*|.*\\$Proxy\\d+");
  private static final Pattern PRINTED_FRAME =
      Pattern.compile("(?m)^(?:.*/)?([^(/\\n]+)\\.([^.(\\n]+)\\(([^:\\n]*)(?::(\\d+))?\\)$");
  private static final Map<String, Boolean> IS_USERS = new ConcurrentHashMap<>();

  public static UserFrames here() {
    return of(List.of(new Throwable().getStackTrace()));
  }

  /** From the call site that Spark reports with a query. */
  public static UserFrames parse(String callSite) {
    return of(
        PRINTED_FRAME
            .matcher(callSite)
            .results()
            .map(
                frame ->
                    new StackTraceElement(
                        frame.group(1),
                        frame.group(2),
                        frame.group(3),
                        frame.group(4) == null ? -1 : Integer.parseInt(frame.group(4))))
            .toList());
  }

  /** Spark cuts a call site at 20 frames, which a table format's own can fill. */
  public static void keepWholeCallSites() {
    System.getProperties().putIfAbsent("spark.callstack.depth", "400");
  }

  /** Where a class was loaded from: its jar or its output folder. */
  public static Optional<String> homeOf(String className) {
    try {
      return Optional.ofNullable(
              Class.forName(className, false, Thread.currentThread().getContextClassLoader())
                  .getProtectionDomain()
                  .getCodeSource())
          .map(source -> String.valueOf(source.getLocation()));
    } catch (ClassNotFoundException | LinkageError elsewhere) {
      return Optional.empty();
    }
  }

  public Optional<Location> location() {
    return frames.stream().findFirst().flatMap(UserFrames::locationOf);
  }

  public List<String> texts() {
    return frames.stream()
        .map(
            frame ->
                frame.getClassName()
                    + "."
                    + frame.getMethodName()
                    + "("
                    + frame.getFileName()
                    + ":"
                    + frame.getLineNumber()
                    + ")")
        .toList();
  }

  private static Optional<Location> locationOf(StackTraceElement frame) {
    String type = frame.getClassName();
    return frame.getFileName() == null || frame.getLineNumber() <= 0
        ? Optional.empty()
        : Optional.of(
            new Location(
                type.substring(0, type.lastIndexOf('.') + 1).replace('.', '/')
                    + frame.getFileName(),
                frame.getLineNumber()));
  }

  private static UserFrames of(List<StackTraceElement> stack) {
    String called = "";
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement frame : stack) {
      // An assertion may run the user's lambda, so only the engine ends the user's part.
      if (frame.getClassName().startsWith("org.junit.platform.")) {
        break;
      }
      if (IS_USERS.computeIfAbsent(frame.getClassName(), UserFrames::isUsers)) {
        frames.add(frame);
      } else if (frames.isEmpty()) {
        called = frame.getMethodName().replace("$", "");
      }
    }
    return new UserFrames(called, frames);
  }

  private static boolean isUsers(String className) {
    return !LIBRARY.matcher(className).matches()
        && !(className.startsWith("io.github.planassert.")
            && homeOf(className).equals(homeOf(UserFrames.class.getName())));
  }
}
