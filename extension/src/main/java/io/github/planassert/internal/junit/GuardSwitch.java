package io.github.planassert.internal.junit;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/**
 * Fails a run in which the guard is asked for and JUnit would not start it. Public only for JUnit's
 * {@code ServiceLoader}.
 */
public final class GuardSwitch implements LauncherDiscoveryListener {
  private static final String AUTODETECTION = "junit.jupiter.extensions.autodetection.";

  @Override
  public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
    Function<String, Optional<String>> parameters = request.getConfigurationParameters()::get;
    if (new RunSettings(parameters).guardedPackages().isEmpty()) {
      return;
    }
    if (!parameters
        .apply(AUTODETECTION + "enabled")
        .filter(flag -> Boolean.parseBoolean(flag.strip()))
        .isPresent()) {
      throw new IllegalStateException(
          "planassert.guard is set, but JUnit does not load the guard. Set "
              + AUTODETECTION
              + "enabled=true beside it, for example in src/test/resources/junit-platform.properties.");
    }
    if (!fitsGuard(parameters.apply(AUTODETECTION + "include").orElse("*"))
        || fitsGuard(parameters.apply(AUTODETECTION + "exclude").orElse(""))) {
      throw new IllegalStateException(
          "planassert.guard is set, but "
              + AUTODETECTION
              + "include or exclude leaves the guard out. Let them admit io.github.planassert.*.");
    }
  }

  private static boolean fitsGuard(String patterns) {
    return Arrays.stream(patterns.split(",", -1))
        .anyMatch(
            pattern ->
                GuardExtension.class
                    .getName()
                    .matches(Pattern.quote(pattern.strip()).replace("*", "\\E.+\\Q")));
  }
}
