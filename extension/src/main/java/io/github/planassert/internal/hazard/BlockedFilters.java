package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.ScanDiagnosis;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.BlockedFilter;
import io.github.planassert.plan.BlockedFilter.Cause;
import io.github.planassert.plan.CacheRead;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import java.util.List;
import java.util.Set;

/** A filter that a cast, a UDF, a random term, a lambda or a cache keeps from a scan. */
final class BlockedFilters {
  private BlockedFilters() {}

  private static final Set<Cause> AVOIDABLE = Set.of(Cause.CAST, Cause.UDF, Cause.RANDOM);

  static void find(Scan scan, List<Finding> findings) {
    for (BlockedFilter filter : scan.filters().blocked()) {
      // Nothing is lost where the source would not have taken the plain filter either.
      boolean wouldReachScan =
          scan.filters().refusal() == null
              || scan.layout().partitionColumns().containsAll(filter.columns());
      if (filter.cause() == Cause.LAMBDA
          && scan.filters().refusal() == null
          && Volumes.isLarge(scan)) {
        findings.add(
            new Finding(
                Hazard.BLOCKED_FILTER,
                scan.name(),
                scan,
                scan.location(),
                2,
                () -> ScanDiagnosis.whyBlocked(scan, filter)));
      } else if (AVOIDABLE.contains(filter.cause())
          && wouldReachScan
          && filter.columns().size() == 1) {
        findings.add(
            new Finding(
                Hazard.BLOCKED_FILTER,
                scan.name() + "." + filter.columns().get(0),
                scan,
                () -> ScanDiagnosis.whyBlocked(scan, filter)));
      }
    }
  }

  /**
   * Finds a filter that a cache keeps from its scan.
   *
   * @param job a cache that is also read without the filter has to hold those rows
   */
  static void find(CacheRead cache, List<Plan> job, List<Finding> findings) {
    for (BlockedFilter filter :
        cache.feeders().isEmpty() ? List.<BlockedFilter>of() : cache.blockedFilters()) {
      boolean everyReadHasIt =
          job.stream()
              .flatMap(plan -> plan.nodes(CacheRead.class).stream())
              .filter(other -> other.name().equals(cache.name()))
              .allMatch(other -> other.blockedFilters().contains(filter));
      if (filter.cause() == Cause.SOURCE && everyReadHasIt) {
        cache.cachedPlan().inputs().stream()
            .filter(
                input ->
                    input instanceof Scan scan
                        && Volumes.isLarge(scan)
                        && scan.filters().refusal() == null
                        && scan.columns().all().containsAll(filter.columns()))
            .findFirst()
            .ifPresent(
                scan ->
                    findings.add(
                        new Finding(
                            Hazard.BLOCKED_FILTER,
                            scan.name() + "." + filter.columns().get(0),
                            cache,
                            scan.location(),
                            2,
                            () -> ScanDiagnosis.keptByCache(filter, "of " + scan.name()))));
      }
    }
  }
}
