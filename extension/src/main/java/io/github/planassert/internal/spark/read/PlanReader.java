package io.github.planassert.internal.spark.read;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.model.Query;
import io.github.planassert.internal.model.ReadPlan;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.SizeRules;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.PlannerSettings;
import io.github.planassert.plan.PlannerSettings.Feature;
import io.github.planassert.plan.Size;
import io.github.planassert.plan.Subquery;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Turns query executions into {@link Plan}s. */
public final class PlanReader {
  private static final Map<Plan, List<WrittenQuery.Mention>> MENTIONS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final String RESULT_SIZE = "spark.driver.maxResultSize";

  private final SparkSession session;
  private final SQLConf conf = new SQLConf();
  private final PlannerSettings settings;
  private final Surroundings surroundings;

  /**
   * A reader for the queries of one user action.
   *
   * @param settings those that had been set when the action was planned
   */
  public PlanReader(SparkSession session, Map<String, String> settings, Surroundings surroundings) {
    this.session = session;
    settings.forEach((key, value) -> conf.settings().put(key, value));
    this.settings = plannerSettings(conf);
    this.surroundings = surroundings;
  }

  /** One query's plan. */
  public Plan read(SparkObject execution, Plan.Phase phase) {
    return read(List.of(execution), phase, roots -> roots.get(0));
  }

  /**
   * One plan for several queries.
   *
   * @param combine makes the root from the queries' roots
   */
  public Plan read(
      List<SparkObject> executions, Plan.Phase phase, Function<List<Node>, Node> combine) {
    return Sessions.active(
        session, () -> Sessions.withConf(conf, () -> readInSession(executions, phase, combine)));
  }

  private Plan readInSession(
      List<SparkObject> executions, Plan.Phase phase, Function<List<Node>, Node> combine) {
    List<SparkObject> analyzed =
        executions.stream().map(execution -> execution.get("analyzed")).toList();
    WrittenQuery query = new WrittenQuery(session, analyzed, surroundings.producers());
    TreeReader reader = new TreeReader(query, settings, conf, surroundings);
    Node tree = combine.apply(reader.read(executions, phase));
    Set<BlindSpot> blindSpots = new LinkedHashSet<>(surroundings.blindSpots());
    blindSpots.addAll(reader.blindSpots());
    if (phase == Plan.Phase.FINAL) {
      // A join with an empty side can be replaced by its other side, which leaves no marker.
      List<Node> initial =
          new TreeReader(query, settings, conf, surroundings).read(executions, Plan.Phase.INITIAL);
      if (countJoins(tree) < countJoins(combine.apply(initial))) {
        blindSpots.add(BlindSpots.EMPTIED);
      }
    }
    Query model =
        query.toModel(
            Sessions.caches(session).size(),
            declaredTables(query, tree),
            actualTables(),
            computations(executions, query),
            analyzed.stream().anyMatch(plan -> hasList(plan.get("schema").as(StructType.class))),
            surroundings.ofCode().streaming(),
            GapReader.in(analyzed, query, conf, countJoins(tree) > 0));
    Plan plan =
        new ReadPlan(tree, phase, model, settings, List.copyOf(blindSpots), surroundings.call());
    MENTIONS.put(plan, query.mentions());
    return plan;
  }

  /**
   * The places where a plan's query uses a Dataset: for each, the ids of the sources inside it.
   * Empty if it does not use it.
   */
  public static List<Set<Integer>> occurrencesOf(Dataset<?> input, Plan plan) {
    return DatasetUses.in(MENTIONS.getOrDefault(plan, List.of()), input);
  }

  private List<String> declaredTables(WrittenQuery query, Node tree) {
    Stream<String> annotated =
        SizeRules.declaredIn(session).all().stream()
            .filter(size -> !size.isActual())
            .map(DeclaredSize::table);
    Stream<String> assumed =
        query.mentions().stream()
            .filter(
                mention ->
                    Mark.on(mention.leaf()).isPresent()
                        || mention
                            .ancestors()
                            .upwards()
                            .anyMatch(step -> step.node().is("SizedResult")))
            .map(mention -> "");
    Stream<String> flowed =
        tree.inputs().stream()
            .filter(input -> input.size().bases().contains(Size.Basis.DECLARED))
            .map(input -> "");
    return Stream.of(annotated, assumed, flowed).flatMap(names -> names).distinct().toList();
  }

  private List<Query.Computation> computations(List<SparkObject> executions, WrittenQuery query) {
    Surroundings.Job job = surroundings.job();
    return job == null
        ? List.of()
        : executions.stream()
            .flatMap(
                execution ->
                    job
                        .computations()
                        .in(
                            execution,
                            leaf ->
                                Mark.on(leaf).isPresent() || query.batchBehind(leaf).isPresent())
                        .stream())
            .toList();
  }

  private static boolean hasList(DataType type) {
    return type instanceof StructType struct
        ? Arrays.stream(struct.fields()).anyMatch(field -> hasList(field.dataType()))
        : type instanceof ArrayType || type instanceof MapType;
  }

  private List<String> actualTables() {
    return SizeRules.declaredIn(session).all().stream()
        .filter(DeclaredSize::isActual)
        .map(DeclaredSize::table)
        .toList();
  }

  private static long countJoins(Node node) {
    if (node instanceof Subquery subquery && subquery.prunes()) {
      return 0;
    }
    return (node instanceof Join ? 1 : 0)
        + node.children().stream().mapToLong(PlanReader::countJoins).sum();
  }

  static PlannerSettings plannerSettings(SQLConf conf) {
    Set<Feature> enabled =
        Arrays.stream(Feature.values())
            .filter(feature -> Boolean.parseBoolean(conf.getConfString(feature.key()).strip()))
            .collect(toSet());
    long threshold = conf.autoBroadcastJoinThreshold();
    long adaptiveThreshold =
        SparkObject.of(conf)
            .find("getConf", SQLConf.ADAPTIVE_AUTO_BROADCASTJOIN_THRESHOLD())
            .map(bytes -> bytes.as(Long.class))
            .orElse(threshold);
    long limit =
        SparkObject.of(conf)
            .probe("maxBroadcastTableSizeInBytes")
            .map(bytes -> bytes.as(Long.class))
            .orElse(8L << 30);
    // The driver collects a broadcast as it does any result.
    long mostResult =
        new SparkConf(false).getSizeAsBytes(RESULT_SIZE, conf.getConfString(RESULT_SIZE, "1g"));
    return new PlannerSettings(
        threshold,
        adaptiveThreshold,
        mostResult > 0 ? Math.min(limit, mostResult) : limit,
        enabled);
  }
}
