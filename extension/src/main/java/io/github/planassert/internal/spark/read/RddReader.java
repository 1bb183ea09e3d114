package io.github.planassert.internal.spark.read;

import io.github.planassert.internal.model.CountSource;
import io.github.planassert.internal.model.Query;
import io.github.planassert.internal.model.RddInput;
import io.github.planassert.internal.model.ReadOperator;
import io.github.planassert.internal.model.ReadPlan;
import io.github.planassert.internal.model.ReadShuffle;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.places.Numbers;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Call;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Shuffle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Reads the lineage of an RDD as a plan of its shuffles and caches. */
public final class RddReader {

  private static final Set<String> MAPS = Set.of("map", "mapValues", "keyBy", "keys", "values");
  private static final Pattern BY_KEY =
      Pattern.compile("(reduce|group|combine|aggregate|fold)ByKey.*|distinct");

  /** Says whose each RDD is. */
  public interface Owner {
    /** The call that made the RDD; empty for one that counts as an input. */
    Optional<UserFrames> madeStep(UserFrames call);

    /**
     * Whether the cache of an RDD counts. The call made it, or for an input the step that reads it.
     */
    boolean caches(UserFrames call);

    /** The plan of the Dataset that a call has turned into an RDD. */
    Optional<Plan> datasetOf(UserFrames call);
  }

  private final Owner owner;
  private final ClassLoader loader;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private RddReader(Owner owner, ClassLoader loader) {
    this.owner = owner;
    this.loader = loader;
  }

  /** The call is null for an RDD that is looked at by itself. */
  public static Plan read(
      SparkObject rdd, UserFrames caller, @Nullable Call call, Owner owner, ClassLoader loader) {
    Node root =
        operator(
            Operator.RDD,
            -1,
            caller,
            List.of(new RddReader(owner, loader).read(rdd, caller, true)));
    Query none =
        new Query(
            List.of(), List.of(), 0, 0, List.of(), List.of(), List.of(), false, null, null,
            List.of());
    BlindSpot code =
        new BlindSpot(
            "a job on RDDs shows only its shuffles and caches, and Spark reports no plan for the rest",
            "assertThatPlan on a Dataset, and writingTo(table) for the block's writes",
            false,
            List.of(Operator.RDD));
    return new ReadPlan(
        root,
        Plan.Phase.INITIAL,
        none,
        PlanReader.plannerSettings(new SQLConf()),
        List.of(code),
        call);
  }

  public static UserFrames callOf(SparkObject rdd) {
    return UserFrames.parse(
        rdd.find("creationSite").map(site -> site.string("longForm")).orElse(""));
  }

  /** False for the RDDs behind a Dataset, and for those of Spark SQL's own work. */
  public static boolean isOfRddApi(UserFrames call) {
    return call.calledClass().startsWith("org.apache.spark.")
        && !call.calledClass().startsWith("org.apache.spark.sql.");
  }

  /** An exposed RDD has been in the hands of the test, which may have cached it. */
  private Node read(SparkObject last, UserFrames reader, boolean exposed) {
    SparkObject rdd = last;
    UserFrames call = reader;
    boolean onlyMapped = true;
    String consumer = reader.called();
    // A loop, since a lineage can have thousands of plain steps.
    while (true) {
      Optional<UserFrames> made = madeStep(rdd);
      call = made.orElse(call);
      List<SparkObject> inputs = made.isEmpty() ? List.of() : rdd.list("dependencies");
      boolean mayBeTests = made.isEmpty() || (exposed && rdd == last);
      boolean cached =
          rdd.get("getStorageLevel").flag("isValid") && (!mayBeTests || owner.caches(call));
      if (cached
          || inputs.size() != 1
          || inputs.get(0).is("ShuffleDependency")
          || isSparedByInput(rdd, inputs.get(0))
          || isCoalesce(rdd, call)) {
        Node step =
            inputs.isEmpty() ? input(rdd, call, onlyMapped) : step(rdd, call, inputs, consumer);
        return cached ? operator("cache", -1, call, List.of(step)) : step;
      }
      // One call of the Java API can make several RDDs.
      consumer = call.called().startsWith("groupBy") ? consumer : call.called();
      onlyMapped &= MAPS.contains(RddHistory.operationOf(rdd));
      rdd = inputs.get(0).get("rdd");
    }
  }

  private Node step(SparkObject rdd, UserFrames call, List<SparkObject> inputs, String consumer) {
    String name = RddHistory.operationOf(rdd);

    // A loop can double the ways to an RDD in each round.
    boolean isNew = seen.add(rdd.value());
    List<Node> below = new ArrayList<>();
    for (SparkObject input : inputs) {
      Node rows =
          isNew ? read(input.get("rdd"), call, false) : operator("input", -1, call, List.of());
      boolean isSpared = isSparedByInput(rdd, input);
      if (isSpared || input.is("ShuffleDependency")) {
        boolean groups =
            isSpared
                ? name.matches("cogroup|groupByKey")
                : !input.flag("mapSideCombine")
                    && (input.find("aggregator").isPresent() || name.equals("cogroup"));
        Node sent =
            groups
                ? new ReadOperator(
                    "values for " + consumer,
                    Operator.Kind.ROW_WISE,
                    List.of(),
                    -1,
                    CountSource.NONE,
                    List.of(Operator.Trait.KEEPS_ROWS),
                    List.of(),
                    ReadOperator.PerRow.NONE,
                    call.location(),
                    List.of(rows))
                : rows;
        SparkObject partitioner =
            isSpared ? rdd.find("partitioner").orElseThrow() : input.get("partitioner");
        int partitions = stated(call, partitioner.number("numPartitions"));
        rows =
            new ReadShuffle(
                name,
                isSpared
                    ? -1 - (int) input.get("rdd").number("id")
                    : (int) input.number("shuffleId"),
                Shuffle.Partitioning.OTHER,
                List.of(),
                true,
                partitions,
                sourceOf(partitions),
                null,
                call.location(),
                List.of(sent));
      }
      below.add(rows);
    }
    if (isCoalesce(rdd, call)) {
      // Spark never makes more partitions than the fixture has.
      return operator(
          name,
          stated(call, rdd.field("maxPartitions").orElseThrow().as(Integer.class)),
          call,
          below);
    }
    return below.size() == 1 ? below.get(0) : operator(name, -1, call, below);
  }

  /** Whether a step needs no shuffle only because an input happened to be partitioned by key. */
  private boolean isSparedByInput(SparkObject rdd, SparkObject dependency) {
    if (!dependency.is("OneToOneDependency") || !needsKeysTogether(rdd)) {
      return false;
    }
    SparkObject below = dependency.get("rdd");
    while (below.find("partitioner").isPresent()) {
      if (madeStep(below).isEmpty()) {
        return true;
      }
      List<SparkObject> inputs = below.list("dependencies");
      if (needsKeysTogether(below)
          || inputs.size() != 1
          || !inputs.get(0).is("OneToOneDependency")) {
        return false;
      }
      below = inputs.get(0).get("rdd");
    }
    return false;
  }

  private static boolean needsKeysTogether(SparkObject rdd) {
    return rdd.find("partitioner").isPresent()
        && (rdd.is("CoGroupedRDD") || BY_KEY.matcher(RddHistory.operationOf(rdd)).matches());
  }

  private Optional<UserFrames> madeStep(SparkObject rdd) {
    return Optional.of(callOf(rdd)).filter(RddReader::isOfRddApi).flatMap(owner::madeStep);
  }

  /**
   * The number if the code spells it out, or -1. Without one, an RDD has as many partitions as its
   * fixture.
   */
  private int stated(UserFrames call, long number) {
    return Numbers.ofArgument(call, number, loader) == Numbers.Source.CONSTANT ? (int) number : -1;
  }

  private static CountSource sourceOf(long count) {
    return count < 0 ? CountSource.NONE : CountSource.CALL;
  }

  private static boolean isCoalesce(SparkObject rdd, UserFrames call) {
    return rdd.is("CoalescedRDD") && call.called().equals("coalesce");
  }

  private Node input(SparkObject rdd, UserFrames reader, boolean onlyMapped) {
    UserFrames made = callOf(rdd);
    Owner of = owner;
    return new RddInput(() -> of.datasetOf(made), onlyMapped, reader.location());
  }

  private static Node operator(String name, long count, UserFrames call, List<Node> below) {
    return new ReadOperator(
        name,
        Operator.Kind.OTHER,
        List.of(),
        count,
        sourceOf(count),
        List.of(),
        List.of(),
        ReadOperator.PerRow.NONE,
        call.location(),
        below);
  }
}
