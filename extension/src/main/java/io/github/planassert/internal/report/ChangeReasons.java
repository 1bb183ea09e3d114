package io.github.planassert.internal.report;

import io.github.planassert.internal.baseline.Change;
import io.github.planassert.internal.diagnosis.AbsenceDiagnosis;
import io.github.planassert.internal.diagnosis.BucketDiagnosis;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.JoinDiagnosis;
import io.github.planassert.internal.diagnosis.ReuseDiagnosis;
import io.github.planassert.internal.diagnosis.ScanDiagnosis;
import io.github.planassert.internal.diagnosis.ShuffleDiagnosis;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shuffle;
import java.util.ArrayList;
import java.util.List;

/** Finds the Why of each regression in the live plan. */
final class ChangeReasons {
  /** No message or report has room for more, and each reason costs a walk of the plan. */
  private static final int MOST_EXPLAINED = 30;

  private ChangeReasons() {}

  static List<Entry.Item> explain(List<Change> changes) {
    List<Entry.Item> items = new ArrayList<>();
    for (Change change : changes) {
      boolean explained =
          change.verdict() == Change.Verdict.REGRESSION && items.size() < MOST_EXPLAINED;
      Explanation why =
          change
              .live()
              .filter(unused -> explained)
              .map(live -> why(change, live.plan(), live.node()))
              .orElse(Explanation.NONE);
      items.add(
          new Entry.Item(
              change.verdict(),
              change.text(),
              String.join("; ", why.why()),
              change.topic() == Change.Topic.HAZARD ? String.join("; ", why.tries()) : "",
              change.location().orElse(null),
              (long) change.bytes(),
              change.consequences().stream().map(Change::text).distinct().toList()));
    }
    return items;
  }

  private static Explanation why(Change change, Plan plan, Node node) {
    return switch (change.topic()) {
      case JOIN, JOIN_COUNT -> new JoinDiagnosis(plan, (Join) node).whyChosen();
      case SHUFFLE -> ShuffleDiagnosis.why(plan, List.of((Shuffle) node));
      case PUSHDOWN -> ScanDiagnosis.whyNotPushed((Scan) node, change.detail());
      case PRUNING ->
          ((Scan) node).layout().partitionColumns().contains(change.detail())
              ? ScanDiagnosis.whyNotPruned((Scan) node, change.detail())
              : Explanation.NONE;
      case DYNAMIC_PRUNING ->
          ScanDiagnosis.whyNotPrunedDynamically(plan, (Scan) node, change.detail());
      case BUCKETS -> BucketDiagnosis.whyBucketsUnused(plan, (Scan) node);
      case COLUMNS ->
          change.detail().isEmpty()
              ? Explanation.because(
                  "nothing between the scan and the result names the columns that it needs")
              : ScanDiagnosis.whyRead(plan, (Scan) node, List.of(change.detail()));
      case REUSE -> ReuseDiagnosis.whyNoReuse(plan);
      case CACHE -> AbsenceDiagnosis.whyNoCache(plan);
      case HAZARD ->
          change.finding().map(finding -> finding.explanation().get()).orElse(Explanation.NONE);
      case STATE ->
          Explanation.because(
              "Spark drops a row of a stream's state only once a watermark on one of its keys, or a timeout, has passed it");
      case SCAN, RUNTIME_FILTER, QUERY, OPERATOR, OTHER -> Explanation.NONE;
    };
  }
}
