package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.model.ReadJoin;
import io.github.planassert.internal.spark.bridge.ByteSizes;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.sizes.Ranges;
import io.github.planassert.plan.JoinStrategy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Asks Spark's planner what it makes of a join at the ends of its sides' ranges. */
final class JoinLeeway {
  private static final String BLOOM_FILTER = "spark.sql.optimizer.runtime.bloomFilter.";

  private final Ranges ranges;
  private final SQLConf conf;

  JoinLeeway(Ranges ranges, SQLConf conf) {
    this.ranges = ranges;
    this.conf = conf;
  }

  ReadJoin.Leeway of(SparkObject join, ReadJoin.Choice planned) {
    List<SparkObject> sides = Trees.children(join);
    if (sides.stream().noneMatch(side -> ranges.isOpen(side) || Estimates.hasSizedResult(side))) {
      return ReadJoin.Leeway.NONE;
    }
    SparkObject selection =
        Sessions.state(SparkSession.active()).get("planner").get("JoinSelection");
    // All four corners, since of two sides whose ranges overlap either can be the smaller.
    Set<ReadJoin.Choice> choices = new HashSet<>();
    for (Ranges.End left : Ranges.End.values()) {
      for (Ranges.End right : Ranges.End.values()) {
        SparkObject corner =
            join.get(
                "withNewChildren",
                List.of(ranges.at(sides.get(0), left), ranges.at(sides.get(1), right)));
        selection
            .list("apply", corner)
            .forEach(physical -> choices.add(JoinReader.choiceOf(physical)));
      }
    }
    choices.remove(planned);
    boolean reorders =
        (conf.cboEnabled() && conf.joinReorderEnabled() && Trees.leaves(join).size() > 2)
            || !conf.dynamicPartitionPruningReuseBroadcastOnly();
    return new ReadJoin.Leeway(
        planned.strategy() == JoinStrategy.OTHER ? Set.of() : choices,
        reorders && sides.stream().anyMatch(ranges::isOpen),
        conf.runtimeFilterBloomFilterEnabled()
            && planned.strategy().needsEqualityKeys()
            && (filterIsOpen(sides.get(0), sides.get(1), planned)
                || filterIsOpen(sides.get(1), sides.get(0), planned)));
  }

  /** Spark builds a Bloom filter from a small, filtered side for the scan of a large one. */
  private boolean filterIsOpen(SparkObject source, SparkObject target, ReadJoin.Choice planned) {
    boolean spares =
        !planned.strategy().broadcasts()
            || Trees.flatten(target).stream()
                .anyMatch(node -> node.isAny("Join", "Aggregate", "Window"));
    boolean possible =
        spares && isSmall(source, Ranges.End.LEAST) && isLarge(target, Ranges.End.MOST);
    boolean certain =
        isSmall(source, Ranges.End.MOST)
            && isLarge(target, Ranges.End.LEAST)
            && !Estimates.hasSizedResult(source)
            && !Estimates.hasSizedResult(target);
    return possible && !certain;
  }

  private boolean isSmall(SparkObject side, Ranges.End end) {
    long limit =
        ByteSizes.parse(conf.getConfString(BLOOM_FILTER + "creationSideThreshold"), BLOOM_FILTER);
    return Trees.flatten(side).stream()
        .anyMatch(node -> isFiltered(node) && Ranges.bytesOf(ranges.at(node, end)) <= limit);
  }

  private static boolean isFiltered(SparkObject node) {
    return node.isAny("Project", "SizedResult")
        ? isFiltered(Trees.children(node).get(0))
        : node.is("Filter")
            && Trees.conjuncts(node.get("condition")).stream()
                .anyMatch(term -> !term.isAny("IsNotNull", "BloomFilterMightContain"));
  }

  private boolean isLarge(SparkObject side, Ranges.End end) {
    long limit =
        ByteSizes.parse(
            conf.getConfString(BLOOM_FILTER + "applicationSideScanSizeThreshold"), BLOOM_FILTER);
    return Trees.flatten(side).stream()
        .filter(node -> node.isAny("LeafNode", "SizedResult"))
        .map(node -> ranges.countedForFilters(node, end))
        .anyMatch(bytes -> bytes >= limit);
  }
}
