package io.github.planassert.internal.junit;

import java.util.Optional;
import java.util.function.Function;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/**
 * Fails a run whose settings cannot be read, or would leave the guard off. Only a listener of this
 * kind can fail one. Public only for JUnit's {@code ServiceLoader}.
 */
public final class SettingsCheck implements LauncherDiscoveryListener {
  @Override
  public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
    Function<String, Optional<String>> parameters = request.getConfigurationParameters()::get;
    if (!new RunSettings(parameters).guardsEveryTest()) {
      return;
    }
    Optional<String> obstacle = new Autodetection(parameters).obstacle();
    if (obstacle.isPresent()) {
      throw new IllegalStateException(
          "planassert.guard is set, but "
              + obstacle.get()
              + "="
              + parameters.apply(obstacle.get()).orElse("")
              + " keeps JUnit from loading the guard. Remove that parameter, or let it admit io.github.planassert.*.");
    }
  }
}
