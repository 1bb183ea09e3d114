package io.github.planassert.gradle;

import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;

/** The block {@code planassert { ... }} of a build script. */
public interface PlanassertExtension {
  /** The packages of the code under test, whose every query is guarded; separated by commas. */
  Property<String> getGuard();

  /** A sizes file or snapshot for the guard: a test resource, or a path relative to the project. */
  Property<String> getSizes();

  /** What fails a test: {@code regression}, the guard's default, or any {@code change}. */
  Property<String> getFailOn();

  /** By how much a job's work may rise; {@code 20%} by default. */
  Property<String> getTolerance();

  /** Whether the JVM and the suite's own sessions are tuned for short runs. They are by default. */
  Property<Boolean> getFast();

  /** The folder of the baselines; {@code src/test/plans} by default. */
  DirectoryProperty getBaselineDir();
}
