package io.github.planassert.internal.diagnosis;

import io.github.planassert.plan.Join;
import io.github.planassert.plan.Key;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings.Feature;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shuffle;
import java.util.Optional;

/** Why a table's buckets did not spare a shuffle. */
public final class BucketDiagnosis {
  private BucketDiagnosis() {}

  public static Explanation whyBucketsUnused(Plan plan, Scan scan) {
    Scan.Layout layout = scan.layout();
    if (layout.buckets() == 0) {
      return Explanation.of(
          scan.name() + " is not bucketed",
          "a catalog table with CLUSTERED BY (...) INTO n BUCKETS: files read by path have no buckets");
    }
    Feature bucketing =
        scan.operator().equals("BatchScan") ? Feature.STORAGE_PARTITIONED_JOIN : Feature.BUCKETING;
    if (!plan.settings().has(bucketing)) {
      return Switches.off(bucketing);
    }
    if (scan.format().equals("iceberg") && !layout.grouped()) {
      return Explanation.of(
          "Iceberg does not report the partitioning of " + scan.name() + " to Spark",
          "spark.sql.iceberg.planning.preserve-data-grouping=true");
    }
    String key = String.join(", ", layout.bucketColumns());
    Shuffle shuffle = Shapes.reshuffleOf(plan, scan).orElse(null);
    if (shuffle == null) {
      return Explanation.of(
          "no operator directly above "
              + scan.name()
              + " needs its rows partitioned by the bucket key "
              + key,
          "a sort-merge join or a grouping on " + key);
    }
    Optional<Key> cast =
        shuffle.keys().stream().filter(found -> "cast".equals(found.function())).findFirst();
    if (cast.isPresent()) {
      return Explanation.of(
          scan.name()
              + " is bucketed by "
              + key
              + ", but the key is "
              + cast.get().text()
              + ", and a cast hashes differently",
          "the same type for " + key + " in both tables");
    }
    if (shuffle.keys().size() > layout.bucketColumns().size()) {
      return Explanation.of(
          scan.name()
              + " is bucketed by "
              + key
              + ", but the join has further keys, and Spark wants the buckets to cover all of them",
          "spark.sql.requireAllClusterKeysForCoPartition=false");
    }
    return ShuffleDiagnosis.consumerOf(plan, shuffle).inputs().stream()
        .filter(
            input ->
                input instanceof Scan other
                    && other.layout().buckets() > 0
                    && other.layout().buckets() != layout.buckets())
        .findFirst()
        .map(
            other ->
                Explanation.of(
                    scan.name()
                        + " has "
                        + layout.buckets()
                        + " buckets and "
                        + other.name()
                        + " has "
                        + ((Scan) other).layout().buckets(),
                    "the same number of buckets in both tables"))
        .orElseGet(() -> outnumbered(scan, ShuffleDiagnosis.consumerOf(plan, shuffle)));
  }

  /**
   * Of two sides that are both partitioned by the key, Spark keeps the one with more partitions.
   */
  private static Explanation outnumbered(Scan scan, Node consumer) {
    // Several columns can also be in another order, and a V2 source hashes in its own way.
    boolean onlyCountsDiffer =
        scan.layout().bucketColumns().size() == 1 && !scan.operator().equals("BatchScan");
    return onlyCountsDiffer
            && consumer instanceof Join join
            && !join.strategy().broadcasts()
            && Shapes.shufflesInto(join).size() == 1
        ? Explanation.of(
            "the other side of the join is already partitioned by its key, into more than the "
                + scan.layout().buckets()
                + " buckets of "
                + scan.name()
                + ", and Spark shuffles the side with fewer partitions",
            "as many buckets as that side has partitions, which is spark.sql.shuffle.partitions after a shuffle")
        : Explanation.UNKNOWN;
  }
}
