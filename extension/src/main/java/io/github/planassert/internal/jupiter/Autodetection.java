package io.github.planassert.internal.jupiter;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.Extension;

/**
 * Makes Jupiter load the guard for every class. JUnit looks up a system property each time that it
 * needs a parameter, so the user's {@code junit-platform.properties} stays as and where it is.
 */
final class Autodetection {
  private static final String ENABLED = "junit.jupiter.extensions.autodetection.enabled";
  private static final String INCLUDE = "junit.jupiter.extensions.autodetection.include";
  private static final String EXCLUDE = "junit.jupiter.extensions.autodetection.exclude";
  private static final String DEACTIVATE = "junit.platform.execution.listeners.deactivate";
  private static final String GUARD = "io.github.planassert.internal.jupiter.PlanassertExtension";

  private final Function<String, Optional<String>> parameters;
  private final List<String> propertiesSet = new ArrayList<>();

  Autodetection(Function<String, Optional<String>> parameters) {
    this.parameters = parameters;
  }

  void switchOn() {
    if (!isEnabled()) {
      setIfAbsent(ENABLED, "true");
      setIfAbsent(INCLUDE, GUARD);
    } else if (!isIncluded()) {
      setIfAbsent(INCLUDE, parameters.apply(INCLUDE).orElseThrow() + "," + GUARD);
    }
  }

  void switchBack() {
    propertiesSet.forEach(System::clearProperty);
    propertiesSet.clear();
  }

  /** The user's parameter that keeps the guard out, if one does. */
  Optional<String> obstacle() {
    boolean needsUs = !isEnabled() || !isIncluded();
    switchOn();
    try {
      if (needsUs && fits(DEACTIVATE, "", GuardSwitch.class.getName())) {
        return Optional.of(DEACTIVATE);
      }
      if (!isEnabled()) {
        return Optional.of(ENABLED);
      }
      if (!isIncluded()) {
        return Optional.of(INCLUDE);
      }
      return Optional.of(EXCLUDE).filter(key -> fits(key, "", GUARD));
    } finally {
      switchBack();
    }
  }

  /**
   * The extensions that Jupiter loads only because of us, since before 5.12 it loads all or none.
   */
  List<String> othersSwitchedOn() {
    if (!propertiesSet.contains(ENABLED)
        || SparkObject.findClass("org.junit.jupiter.api.extension.TestInstantiationAwareExtension")
            .isPresent()) {
      return List.of();
    }
    return ServiceLoader.load(Extension.class).stream()
        .map(provider -> provider.type().getName())
        .filter(name -> !name.equals(GUARD))
        .toList();
  }

  private boolean isEnabled() {
    return Boolean.parseBoolean(parameters.apply(ENABLED).orElse("").strip());
  }

  private boolean isIncluded() {
    return fits(INCLUDE, "*", GUARD);
  }

  private boolean fits(String key, String byDefault, String className) {
    return Arrays.stream(parameters.apply(key).orElse(byDefault).split(",", -1))
        .map(pattern -> Pattern.quote(pattern.strip()).replace("*", "\\E.+\\Q"))
        .anyMatch(className::matches);
  }

  private void setIfAbsent(String key, String value) {
    if (System.getProperties().putIfAbsent(key, value) == null) {
      propertiesSet.add(key);
    }
  }
}
