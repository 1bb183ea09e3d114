package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.PlannerSettings;

/** Explains what a setting has turned off. */
final class Switches {
  private Switches() {}

  static Explanation off(PlannerSettings.Feature feature) {
    return Explanation.of(feature.key() + " is false", feature.key() + "=true");
  }
}
