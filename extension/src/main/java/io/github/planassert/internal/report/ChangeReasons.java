package io.github.planassert.internal.report;

import io.github.planassert.internal.baseline.Change;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.diagnosis.AbsenceDiagnosis;
import io.github.planassert.internal.diagnosis.BucketDiagnosis;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.ReuseDiagnosis;
import io.github.planassert.internal.diagnosis.ScanDiagnosis;
import io.github.planassert.internal.diagnosis.ShuffleDiagnosis;
import io.github.planassert.internal.hazard.Hazards;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shuffle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the Why of each regression in the live plan. */
final class ChangeReasons {
  /** No message or report has room for more, and each reason costs a walk of the plan. */
  private static final int MOST_EXPLAINED = 30;

  private ChangeReasons() {}

  static List<Entry.Item> explain(List<Change> changes) {
    List<Entry.Item> items = new ArrayList<>();
    for (Change change : changes) {
      Optional<Step.Live> live =
          Optional.ofNullable(change.step())
              .flatMap(Step::live)
              .filter(
                  unused ->
                      change.verdict() == Change.Verdict.REGRESSION
                          && items.size() < MOST_EXPLAINED);
      items.add(
          new Entry.Item(
              change.verdict(),
              change.text(),
              live.map(found -> String.join("; ", why(change, found.plan(), found.node()).why()))
                  .orElse("")));
    }
    return items;
  }

  private static Explanation why(Change change, Plan plan, Node node) {
    return switch (change.topic()) {
      case JOIN -> new JoinDiagnosis(plan, (Join) node).whyChosen();
      case SHUFFLE -> ShuffleDiagnosis.why(plan, List.of((Shuffle) node));
      case PUSHDOWN -> ScanDiagnosis.whyNotPushed((Scan) node, change.detail());
      case PRUNING -> ScanDiagnosis.whyNotPruned((Scan) node, change.detail());
      case DYNAMIC_PRUNING ->
          ScanDiagnosis.whyNotPrunedDynamically(plan, (Scan) node, change.detail());
      case BUCKETS -> BucketDiagnosis.whyBucketsUnused(plan, (Scan) node);
      case COLUMNS -> ScanDiagnosis.whyRead(plan, (Scan) node, List.of(change.detail()));
      case REUSE -> ReuseDiagnosis.whyNoReuse(plan);
      case CACHE -> AbsenceDiagnosis.whyNoCache(plan);
      case HAZARD ->
          Explanation.ofEach(
              Hazards.in(plan).stream()
                  .filter(
                      finding ->
                          finding.node() == node && finding.hazard().name().equals(change.detail()))
                  .toList(),
              finding -> finding.explanation().get());
      case OTHER -> Explanation.NONE;
    };
  }
}
