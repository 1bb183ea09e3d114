package io.github.planassert.internal.baseline;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.function.Function;

/**
 * What a baseline is made of.
 *
 * @param hazards those that show in each plan
 * @param hidden the operations of the job that have no plan
 */
public record Subject(
    List<Plan> plans, Function<Plan, List<Finding>> hazards, List<String> hidden) {
  /** Its baseline in a format, which need not be the newest. */
  public Baseline in(int format) {
    return new Baseline(format, format == 1 ? FirstFormat.of(this) : CanonicalForm.of(this));
  }

  public Baseline baseline() {
    return in(Baseline.FORMAT);
  }
}
