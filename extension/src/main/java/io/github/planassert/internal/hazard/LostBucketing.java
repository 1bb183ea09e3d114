package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.BucketDiagnosis;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import java.util.List;

/** A bucketed table that is shuffled on its own bucket key. */
final class LostBucketing {
  private LostBucketing() {}

  static void find(Plan plan, Scan scan, List<Finding> findings) {
    if (Shapes.reshuffleOf(plan, scan).isPresent()) {
      findings.add(
          new Finding(
              Hazard.LOST_BUCKETING,
              scan.name(),
              scan,
              () -> BucketDiagnosis.whyBucketsUnused(plan, scan)));
    }
  }
}
