package io.github.planassert.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/** Runs fixture classes through JUnit's test kit. */
public final class Runs {
  /** Runs classes and their methods at the same time. */
  public static final Map<String, String> PARALLEL =
      Map.of(
          "junit.jupiter.execution.parallel.enabled",
          "true",
          "junit.jupiter.execution.parallel.mode.default",
          "concurrent",
          "junit.jupiter.execution.parallel.config.strategy",
          "fixed",
          "junit.jupiter.execution.parallel.config.fixed.parallelism",
          "12");

  private final EngineExecutionResults results;

  private Runs(EngineExecutionResults results) {
    this.results = results;
  }

  /** The parameters of a new run that keeps its files in {@code plans} and {@code report}. */
  public static Map<String, String> keptIn(Path folder, String mode) {
    return new HashMap<>(
        Map.of(
            "planassert.baselines", mode,
            "planassert.baselineDir", folder.resolve("plans").toString(),
            "planassert.reportDir", folder.resolve("report").toString(),
            "planassert.runId", UUID.randomUUID().toString(),
            "planassert.compareTo", ""));
  }

  public static Runs of(Class<?>... classes) {
    return of(Map.of(), classes);
  }

  public static Runs of(Map<String, String> parameters, Class<?>... classes) {
    return new Runs(
        EngineTestKit.engine("junit-jupiter")
            .configurationParameters(parameters)
            .selectors(
                Arrays.stream(classes)
                    .map(DiscoverySelectors::selectClass)
                    .toArray(DiscoverySelector[]::new))
            .execute());
  }

  /** The failures of tests and classes, by display name. */
  public Map<String, Throwable> failures() {
    Map<String, Throwable> failures = new LinkedHashMap<>();
    results.allEvents().failed().stream()
        .forEach(
            event ->
                failures.put(
                    event.getTestDescriptor().getDisplayName().replaceFirst("\\(.*", ""),
                    event
                        .getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow()));
    return failures;
  }

  public Throwable onlyFailure() {
    assertThat(failures()).hasSize(1);
    return failures().values().iterator().next();
  }

  public long passed() {
    return results.testEvents().succeeded().count();
  }

  public void assertAllPassed(int tests) {
    failures()
        .forEach(
            (name, failure) -> {
              throw new AssertionError(name + " failed: " + failure, failure);
            });
    assertThat(passed()).isEqualTo(tests);
  }
}
