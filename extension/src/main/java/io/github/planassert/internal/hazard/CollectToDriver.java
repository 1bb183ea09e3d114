package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Call;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import java.util.List;

/** A collect of a large table, with no limit or aggregate. */
final class CollectToDriver {
  private CollectToDriver() {}

  static void find(Plan plan, List<Finding> findings) {
    if (plan.call().filter(call -> call.kind() == Call.Kind.COLLECT).isPresent()
        && Volumes.carriesLargeTable(plan.root())) {
      String tables = String.join(", ", plan.root().tables());
      findings.add(
          Finding.at(
              plan.location(),
              Hazard.COLLECT_TO_DRIVER,
              tables,
              plan.root(),
              "a collect brings every row of "
                  + tables
                  + " that the filters keep into the driver's memory",
              "take(n) or a limit, an aggregate, or a write"));
    }
  }
}
