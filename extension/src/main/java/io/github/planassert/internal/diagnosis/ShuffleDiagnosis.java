package io.github.planassert.internal.diagnosis;

import static java.util.stream.Collectors.joining;

import io.github.planassert.plan.Broadcast;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Key;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator.Kind;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings.Feature;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Shared;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Subquery;
import io.github.planassert.plan.Write;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Why rows are shuffled, and why buckets, reuse or skew handling did not spare that. */
public final class ShuffleDiagnosis {
  private ShuffleDiagnosis() {}

  /** Each shuffle's keys and the operator that needs it, then why its joins do not broadcast. */
  public static Explanation why(Plan plan, List<Shuffle> shuffles) {
    Explanation needs = Explanation.ofEach(shuffles, shuffle -> need(plan, shuffle));
    Explanation buckets =
        Explanation.ofEach(
            plan.scans().stream()
                .filter(
                    scan ->
                        Shapes.reshuffleOf(plan, scan)
                            .filter(lost -> shuffles.stream().anyMatch(shuffle -> shuffle == lost))
                            .isPresent())
                .toList(),
            scan -> whyBucketsUnused(plan, scan));
    Explanation joins =
        Explanation.ofEach(
            shuffles,
            shuffle ->
                consumerOf(plan, shuffle) instanceof Join join && !shuffle.requested()
                    ? new JoinDiagnosis(plan, join).whyChosen()
                    : Explanation.NONE);
    return needs.and(buckets).and(joins);
  }

  /** What spares the plan shuffles that one might expect. */
  public static Explanation whyFewer(Plan plan) {
    Explanation spared =
        Explanation.ofEach(
            plan.joins().stream().filter(join -> Shapes.shufflesInto(join).size() < 2).toList(),
            join ->
                Explanation.because(
                    join.strategy().needsEqualityKeys() && !join.strategy().broadcasts()
                        ? "a side of the join of "
                            + join.name()
                            + " is already partitioned by its key, and needs no shuffle"
                        : "the "
                            + join.strategy().label()
                            + " join of "
                            + join.name()
                            + " needs no shuffle"));
    return AbsenceDiagnosis.whyFewer(plan)
        .and(spared)
        .or(Explanation.because("no other operator needs its rows partitioned anew"));
  }

  /** What an unwanted operator is there for. */
  public static Explanation whyPresent(Plan plan, Node node) {
    if (node instanceof Join join) {
      return new JoinDiagnosis(plan, join).whyChosen();
    }
    if (node instanceof Shuffle shuffle) {
      return why(plan, List.of(shuffle));
    }
    boolean serves = node instanceof Broadcast || Shapes.is(node, Kind.SORT);
    Optional<Node> consumer =
        plan.parentOf(node)
            .filter(
                parent ->
                    serves
                        && (parent instanceof Join
                            || parent instanceof Write
                            || Shapes.is(parent, Kind.WINDOW)
                            || Shapes.is(parent, Kind.AGGREGATE)
                            || Shapes.is(parent, Kind.PARTIAL_AGGREGATE)));
    return Explanation.because(
        "the plan has "
            + node.describe()
            + consumer
                .map(parent -> " for the " + parent.operator() + " above it")
                .orElse(" over " + String.join(", ", node.tables())));
  }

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
    return consumerOf(plan, shuffle).inputs().stream()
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
        .orElseGet(() -> outnumbered(scan, consumerOf(plan, shuffle)));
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

  /** Why a table is scanned more than once. */
  public static Explanation whyScannedAgain(Plan plan) {
    return Explanation.ofEach(
            plan.work(Subquery.class).stream().filter(Subquery::bloomFilter).toList(),
            bloom ->
                Explanation.of(
                    "Spark reads "
                        + String.join(", ", bloom.children().get(0).tables())
                        + " once more to build a runtime Bloom filter, which drops rows before a join's shuffle",
                    "expecting that scan, or spark.sql.optimizer.runtime.bloomFilter.enabled=false"))
        .or(whyNoReuse(plan));
  }

  public static Explanation whyNoReuse(Plan plan) {
    if (!plan.settings().has(Feature.EXCHANGE_REUSE)) {
      return Switches.off(Feature.EXCHANGE_REUSE);
    }
    Map<List<String>, Node> seen = new HashMap<>();
    for (Node exchange :
        plan.work().stream()
            .filter(node -> node instanceof Shuffle || node instanceof Broadcast)
            .toList()) {
      Node twin = seen.putIfAbsent(exchange.tables(), exchange);
      if (twin != null && Shapes.above(plan, exchange).noneMatch(above -> above == twin)) {
        return Explanation.of(
            "Spark reuses only an exchange that is equal in every respect, and the two of "
                + String.join(", ", exchange.tables())
                + " differ in "
                + difference(twin, exchange),
            "making both branches equal up to the exchange, or caching what they share");
      }
    }
    return Explanation.because(
        "no two shuffles or broadcasts carry the same tables, so there is nothing to reuse");
  }

  public static Explanation whyNoSkewHandling(Plan plan, Join join) {
    if (plan.phase() == Plan.Phase.INITIAL) {
      return Explanation.of(
          "skew is found while the query runs, so only a final plan shows its handling",
          "assertThatFinalPlan");
    }
    for (Feature needed : List.of(Feature.ADAPTIVE, Feature.SKEW_JOIN)) {
      if (!plan.settings().has(needed)) {
        return Switches.off(needed);
      }
    }
    if (Shapes.shufflesInto(join).stream().filter(shuffle -> !shuffle.requested()).count() < 2
        || join.strategy().broadcasts()) {
      return Explanation.because(
              "Spark splits skewed partitions only in a sort-merge or shuffled hash join that shuffles both its sides itself")
          .and(new JoinDiagnosis(plan, join).whyChosen().withoutTries());
    }
    if (join.type() == JoinType.FULL_OUTER) {
      return Explanation.of(
          "Spark can split neither side of a FULL OUTER join", "salting the skewed key");
    }
    Optional<Node> dependent =
        Shapes.above(plan, join)
            .takeWhile(node -> !(node instanceof Shared))
            .filter(
                node ->
                    Shapes.is(node, Kind.AGGREGATE)
                        || Shapes.is(node, Kind.WINDOW)
                        || (node instanceof Join other && !other.strategy().broadcasts()))
            .findFirst();
    if (dependent.isPresent() && !plan.settings().has(Feature.FORCE_SKEW_JOIN)) {
      return Explanation.of(
          "the "
              + dependent.get().operator()
              + " above relies on the join's partitioning, and Spark splits no skewed partition if that would add a shuffle",
          Feature.FORCE_SKEW_JOIN.key() + "=true");
    }
    return Explanation.of(
        "Spark splits a partition only if it is over both spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes and a multiple of the median, and it split none",
        "a lower value for that threshold and for spark.sql.adaptive.advisoryPartitionSizeInBytes, with a skewed fixture of several files");
  }

  private static Explanation need(Plan plan, Shuffle shuffle) {
    String what =
        "the "
            + shuffle.describe().replaceFirst("Shuffle", "shuffle")
            + " of "
            + shuffle.tables().stream().limit(4).collect(joining(", "));
    if (shuffle.operator().equals(Shuffle.OPTIMIZED_WRITE)) {
      return Explanation.of(
          what + " is Delta's optimized write",
          "expecting that shuffle, or turning optimizeWrite off");
    }
    if (shuffle.requested()) {
      Explanation asked =
          Explanation.because(
              what + " is asked for by a repartition, a hint or the table's write distribution");
      return Shapes.above(plan, shuffle)
          .takeWhile(node -> !(node instanceof Shared))
          .filter(Shapes::needsClustering)
          .findFirst()
          .map(
              user ->
                  asked.and(
                      Explanation.because(
                          "the " + user.operator() + " above it would need a shuffle without it")))
          .orElseGet(() -> asked.and(Explanation.remedy("removing that repartition")));
    }
    Node consumer = consumerOf(plan, shuffle);
    if (consumer instanceof Join join) {
      return Explanation.because(
          what
              + (join.decidedBy() == Join.Decider.ADAPTIVE
                  ? " had already run for"
                  : " is needed by")
              + " the join of "
              + join.name());
    }
    String name =
        shuffle.partitioning() == Shuffle.Partitioning.RANGE ? "Sort" : consumer.operator();
    Explanation need = Explanation.because(what + " is needed by the " + name + " above it");
    return switch (shuffle.partitioning()) {
      case RANGE ->
          need.and(Explanation.remedy("sortWithinPartitions, if no total order is needed"));
      case HASH ->
          !couldComeFromBuckets(plan, shuffle, consumer)
              ? need
              : need.and(
                  Explanation.remedy(
                      "input that is already bucketed or partitioned by those keys"));
      default -> need;
    };
  }

  private static boolean couldComeFromBuckets(Plan plan, Shuffle shuffle, Node consumer) {
    // A distinct aggregate goes on to shuffle by its grouping key alone.
    boolean distinct =
        plan.parentOf(consumer)
            .filter(above -> Shapes.is(above, Kind.PARTIAL_AGGREGATE))
            .isPresent();
    return !distinct
        && shuffle.keys().stream()
            .allMatch(
                key ->
                    key.function() == null
                        && key.columns().stream().allMatch(column -> column.table() != null))
        && Shapes.below(shuffle).stream()
            .skip(1)
            .noneMatch(
                node ->
                    node instanceof Shuffle
                        || (node instanceof Scan scan
                            && Set.of("jdbc", "delta").contains(scan.format())));
  }

  private static Node consumerOf(Plan plan, Shuffle shuffle) {
    return Shapes.above(plan, shuffle)
        .filter(
            node ->
                !Shapes.is(node, Kind.ROW_WISE)
                    && !Shapes.is(node, Kind.SORT)
                    && !(node instanceof Broadcast))
        .findFirst()
        .orElse(plan.root());
  }

  private static String difference(Node one, Node other) {
    Map<String, Function<Scan, Object>> aspects = new LinkedHashMap<>();
    aspects.put("the columns that they read", scan -> scan.columns().read());
    aspects.put("their filters", Scan::filters);
    if (!one.describe().equals(other.describe())) {
      return "kind or keys: " + one.describe() + ", and " + other.describe();
    }
    return aspects.entrySet().stream()
        .filter(
            aspect -> !scansOf(one, aspect.getValue()).equals(scansOf(other, aspect.getValue())))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse("something that the plan does not show, such as a filter's value");
  }

  private static List<Object> scansOf(Node exchange, Function<Scan, Object> aspect) {
    return exchange.inputs().stream()
        .filter(Scan.class::isInstance)
        .map(Scan.class::cast)
        .map(aspect)
        .toList();
  }
}
