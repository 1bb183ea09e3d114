package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Query;
import java.util.List;
import java.util.Map;

/** A query that a loop has made so large that planning it takes longer than running it. */
final class PlanExplosion {
  private PlanExplosion() {}

  static void find(Plan plan, List<Finding> findings) {
    Query.Growth growth = plan.query().growth();
    if (growth == null) {
      return;
    }
    String what =
        Map.of("Project", "projections", "Union", "unions")
            .getOrDefault(growth.operator(), "joins");
    findings.add(
        Finding.at(
            growth.location(),
            Hazard.PLAN_EXPLOSION,
            growth.times() + " " + (growth.doubles() ? "copies" : what),
            plan.root(),
            (growth.doubles()
                    ? "each round of a loop doubles the plan"
                    : "a loop has stacked " + growth.times() + " " + what)
                + ", and the driver analyzes all of it again in each round",
            growth.doubles() || growth.operator().equals("Join")
                ? "localCheckpoint() in each round, which cuts the plan"
                : growth.operator().equals("Project")
                    ? "one select(...) or withColumns(...) with all the columns"
                    : "one read of all the paths, or one filter with isin(...)"));
  }
}
