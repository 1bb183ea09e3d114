package io.github.planassert.internal.diagnosis;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.model.ReadPlan;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds where a verdict would rest on something that the test cannot reproduce. */
public final class Gaps {
  private Gaps() {}

  /** For any table of the plan. */
  public static Optional<Doubt> in(Plan plan, Gap.Kind... kinds) {
    return first(plan, gap -> List.of(kinds).contains(gap.kind()));
  }

  public static Optional<Doubt> in(Plan plan, Scan scan, Gap.Kind kind) {
    return first(plan, gap -> gap.kind() == kind && gap.table().equals(scan.table().fullName()));
  }

  private static Optional<Doubt> first(Plan plan, Predicate<Gap> matters) {
    return ReadPlan.queryOf(plan).gaps().stream()
        .filter(matters)
        .findFirst()
        .map(
            gap ->
                new Doubt(
                    "production may differ from the test",
                    List.of(),
                    Explanation.of(gap.reason(), gap.remedy())));
  }
}
