package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.ScanDiagnosis;
import io.github.planassert.plan.BlockedFilter;
import io.github.planassert.plan.BlockedFilter.Cause;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Scan;
import java.util.List;
import java.util.Set;

/** A filter that a cast, a UDF or a random term keeps from a scan. */
final class BlockedFilters {
  private BlockedFilters() {}

  private static final Set<Cause> AVOIDABLE = Set.of(Cause.CAST, Cause.UDF, Cause.RANDOM);

  static void find(Scan scan, List<Finding> findings) {
    for (BlockedFilter filter : scan.filters().blocked()) {
      // Nothing is lost where the source would not have taken the plain filter either.
      boolean wouldReachScan =
          scan.filters().refusal() == null
              || scan.layout().partitionColumns().containsAll(filter.columns());
      if (AVOIDABLE.contains(filter.cause()) && wouldReachScan && filter.columns().size() == 1) {
        findings.add(
            new Finding(
                Hazard.BLOCKED_FILTER,
                scan.name() + "." + filter.columns().get(0),
                scan,
                () -> ScanDiagnosis.whyBlocked(scan, filter)));
      }
    }
  }
}
