package io.github.planassert.internal.spark.read;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Tables;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.plan.Input;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Size;
import io.github.planassert.plan.Size.Basis;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Reads the planner's size estimates, and where they come from. */
final class Estimates {
  /** The note on a size that a partition filter should have scaled, but could not. */
  static final String MISSES_FIXTURE = "the partition filter keeps nothing of the fixture";

  private Estimates() {}

  /** The size of a leaf of the optimized plan. */
  static Size ofLeaf(SparkObject leaf) {
    BigInteger bytes = bytes(leaf);
    Optional<Mark> mark = Mark.on(leaf);
    if (mark.isPresent()) {
      // Counted as the fixture's, because no verdict can rest on it.
      return mark.get().missesFixture()
          ? new Size(bytes, Set.of(Basis.DECLARED, Basis.FILES), MISSES_FIXTURE)
          : new Size(bytes, Set.of(Basis.DECLARED), noteOn(mark.get(), leaf));
    }
    if (bytes.equals(BigInteger.valueOf(SQLConf.get().defaultSizeInBytes()))) {
      return new Size(bytes, Set.of(Basis.UNKNOWN), null);
    }
    return new Size(bytes, Set.of(basisOf(leaf)), null);
  }

  /** The size of an RDD of another execution's rows, which carries that execution's estimate. */
  static Size ofProduct(SparkObject leaf, SparkObject producer) {
    Size own = ofLeaf(leaf);
    Set<Basis> bases =
        Trees.leaves(producer.get("optimizedPlan")).stream()
            .flatMap(input -> ofLeaf(input).bases().stream())
            .collect(toSet());
    return own.isKnown() ? new Size(own.bytes(), bases, null) : own;
  }

  /** The size in the statistics of a join's side, or of the plan behind a cache. */
  static Size of(SparkObject statistics, Node physical) {
    BigInteger bytes = Scala.bigInteger(statistics.get("sizeInBytes"));
    if (statistics.flag("isRuntime")) {
      return new Size(bytes, Set.of(Basis.MEASURED), null);
    }
    List<Input> inputs = physical.inputs();
    Set<Basis> bases =
        inputs.stream()
            .flatMap(input -> input.size().bases().stream())
            .collect(toCollection(HashSet::new));
    // A limit or a global aggregate is small, however large what it reads.
    if (bytes.bitLength() < 48) {
      bases.remove(Basis.UNKNOWN);
    }
    return new Size(bytes, bases, inputs.size() == 1 ? inputs.get(0).size().note() : null);
  }

  /** The planner's row count, or the declared one of a table that is read whole. */
  static Optional<Double> rows(SparkObject plan) {
    Optional<SparkObject> counted = plan.get("stats").find("rowCount");
    if (counted.isPresent()) {
      return counted.map(rows -> Scala.bigInteger(rows).doubleValue());
    }
    if (plan.is("Project")
        || (plan.is("Filter")
            && Trees.conjuncts(plan.get("condition")).stream()
                .allMatch(term -> term.is("IsNotNull")))) {
      return rows(plan.get("child"));
    }
    return Mark.on(plan)
        .flatMap(mark -> Optional.ofNullable(mark.rows()).map(rows -> (double) mark.scale(rows)));
  }

  static BigInteger bytes(SparkObject logicalPlan) {
    return Scala.bigInteger(logicalPlan.get("stats").get("sizeInBytes"));
  }

  private static Basis basisOf(SparkObject leaf) {
    if (Tables.of(leaf).isEmpty()) {
      return Basis.MEASURED;
    }
    if (leaf.is("HiveTableRelation")) {
      return Basis.CATALOG_STATISTICS;
    }
    Optional<SparkObject> entry =
        leaf.is("LogicalRelation") ? leaf.find("catalogTable") : Optional.empty();
    // Pruning replaces the index and the statistics of a partitioned table with the kept files'.
    boolean pruned =
        entry.filter(table -> !table.list("partitionColumnNames").isEmpty()).isPresent()
            && leaf.get("relation")
                .probe("location")
                .filter(index -> index.is("InMemoryFileIndex"))
                .isPresent();
    return !pruned && entry.flatMap(table -> table.find("stats")).isPresent()
        ? Basis.CATALOG_STATISTICS
        : Basis.FILES;
  }

  private static @Nullable String noteOn(Mark mark, SparkObject leaf) {
    if (!leaf.is("DataSourceV2ScanRelation") && leaf.get("stats").find("rowCount").isPresent()) {
      return "the cost-based optimizer takes rows x width and ignores the declared "
          + Size.format(mark.declaredBytes());
    }
    Double share = mark.share();
    if (share == null || share == 1) {
      return null;
    }
    return share.isNaN()
        ? "not scaled by the partition filter, as the fixture is empty"
        : String.format(
            Locale.ROOT,
            "the partition filter keeps %.1f%% of the fixture, and so of %s",
            share * 100,
            Size.format(mark.declaredBytes()));
  }
}
