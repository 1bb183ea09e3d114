package io.github.planassert.benchmarks;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.runner.JUnitCore;

/** Runs a contender's test classes in this JVM, and exits with 0 only if every test passed. */
public final class Launch {
  private Launch() {}

  /** Takes the contender's class name. */
  public static void main(String[] arguments) throws ClassNotFoundException {
    String contender = Launch.class.getPackageName() + "." + arguments[0];
    int classes = Workload.current().classes;
    long passed =
        arguments[0].equals("WithTestingBase")
            ? junit4(Class.forName(contender), classes)
            : jupiter(IntStream.range(0, classes).mapToObj(i -> contender + "$C" + i).toList());
    System.exit(passed == (long) classes * Workload.current().testsPerClass ? 0 : 1);
  }

  /** The number of tests that passed; 0 if any failed. */
  static long jupiter(List<String> classes) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(classes.stream().map(DiscoverySelectors::selectClass).toList())
                .build(),
            listener);
    listener
        .getSummary()
        .getFailures()
        .forEach(
            failure ->
                System.err.println(
                    org.apache.commons.lang3.exception.ExceptionUtils.getStackTrace(
                        failure.getException())));
    return listener.getSummary().getTotalFailureCount() > 0
        ? 0
        : listener.getSummary().getTestsSucceededCount();
  }

  private static long junit4(Class<?> tests, int times) {
    var result = JUnitCore.runClasses(Collections.nCopies(times, tests).toArray(Class<?>[]::new));
    result.getFailures().forEach(failure -> System.err.println(failure.getTrace()));
    return (long) result.getRunCount() - result.getFailureCount();
  }
}
