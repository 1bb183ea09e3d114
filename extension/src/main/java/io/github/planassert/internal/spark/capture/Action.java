package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Writes;
import io.github.planassert.internal.spark.formats.DeltaLake;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.read.Caches;
import io.github.planassert.internal.spark.read.PlanReader;
import io.github.planassert.internal.spark.read.Surroundings;
import io.github.planassert.internal.spark.sizes.SizeRules;
import io.github.planassert.plan.BlindSpot;
import io.github.planassert.plan.Column;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Table;
import io.github.planassert.plan.Write;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** One thing that the user's code asked for: a query, a write or a micro-batch. */
public final class Action {
  /**
   * An action's place in its job.
   *
   * @param planned gives the execution whose plan is read in the place of one that ran
   * @param settings those that such an execution has instead of the session's
   */
  private record Setting(
      Surroundings.@Nullable Job job,
      UnaryOperator<SparkObject> planned,
      Map<String, String> settings,
      List<Object> cachesFilled,
      List<SparkObject> idleCaches) {}

  private final Execution execution;
  private final List<SparkObject> queries;
  private final @Nullable Table target;
  private final List<SparkObject> producers;
  private final Setting setting;
  private final Map<Plan.Phase, Plan> plans = new EnumMap<>(Plan.Phase.class);

  /**
   * An action.
   *
   * @param queries the query executions that do its work
   * @param target the table that it writes, or null
   * @param producers captured executions whose rows those queries may read as an RDD
   */
  private Action(
      Execution execution,
      List<SparkObject> queries,
      @Nullable Table target,
      List<SparkObject> producers) {
    this(
        execution,
        queries,
        target,
        producers,
        new Setting(null, UnaryOperator.identity(), Map.of(), List.of(), List.of()));
  }

  private Action(
      Execution execution,
      List<SparkObject> queries,
      @Nullable Table target,
      List<SparkObject> producers,
      Setting setting) {
    this.setting = setting;
    this.execution = execution;
    this.queries = queries;
    this.target = target;
    this.producers = producers;
  }

  public synchronized Plan plan(Plan.Phase phase) {
    return plans.computeIfAbsent(
        phase,
        unused ->
            new PlanReader(
                    execution.session(),
                    settings(),
                    new Surroundings(
                        producers.stream().map(setting.planned()).toList(),
                        setting.cachesFilled(),
                        blindSpots(),
                        DeltaLake.conditionsOnTarget(execution.query().get("analyzed")),
                        setting.job(),
                        Calls.of(
                            execution,
                            target != null,
                            setting.idleCaches().stream().map(this::planOf).toList())))
                .read(queries.stream().map(setting.planned()).toList(), phase, this::combine));
  }

  /** This action, with the work of the caches that it is the first to read. */
  public Action in(
      Surroundings.Job job, UnaryOperator<SparkObject> planned, Map<String, String> settings) {
    // The size of a producer must be known before what reads it is planned.
    List<SparkObject> unusedPlans = producers.stream().map(planned).toList();
    return new Action(
        execution,
        queries,
        target,
        producers,
        new Setting(
            job,
            planned,
            settings,
            queries.stream()
                .map(planned)
                .flatMap(query -> job.caches().filledBy(query).stream())
                .toList(),
            List.of()));
  }

  public SparkSession session() {
    return execution.session();
  }

  /** Its outermost analyzed plan, which for a write is the command. */
  public SparkObject statement() {
    return execution.query().get("analyzed");
  }

  /** The analyzed plans of the queries that do its work. */
  public List<SparkObject> written() {
    return queries.stream().map(query -> query.get("analyzed")).toList();
  }

  public UserFrames caller() {
    return UserFrames.parse(execution.callSite);
  }

  private Map<String, String> settings() {
    Map<String, String> settings = execution.settings();
    settings.putAll(setting.settings());
    return settings;
  }

  /** This action as the last of its job, which answers for the caches that none has read. */
  Action last(Caches caches) {
    return new Action(
        execution,
        queries,
        target,
        producers,
        new Setting(
            setting.job(),
            setting.planned(),
            setting.settings(),
            setting.cachesFilled(),
            caches.idleIn(execution.session())));
  }

  private Plan planOf(SparkObject cached) {
    SparkObject query = Sessions.plan(execution.session(), SizeRules.withoutDeclarations(cached));
    return new PlanReader(execution.session(), execution.settings(), Surroundings.of(query))
        .read(query, Plan.Phase.INITIAL);
  }

  /** The actions within an execution, which Spark may have split into many or wrapped in others. */
  static Stream<Action> within(Execution execution, List<SparkObject> producers) {
    // Only Spark 4 reports Dataset.rdd(), and it does so before any of the work has run.
    if (!execution.wasPlanned()
        || Housekeeping.includes(execution)
        || execution.name().equals("rdd")) {
      return Stream.empty();
    }
    SparkObject query = execution.query();
    SparkObject analyzed = query.get("analyzed");
    Table target = Writes.targetOf(analyzed).orElse(null);
    if (query.is("IncrementalExecution")) {
      boolean callsUser =
          analyzed.probe("sink").filter(sink -> sink.is("ForeachBatchSink")).isPresent();
      Stream<Action> inner =
          execution.nested.stream()
              .filter(nested -> callsUser)
              .flatMap(nested -> within(nested, List.of(query)));
      return Stream.concat(
          Stream.of(new Action(execution, List.of(query), callsUser ? null : target, producers)),
          inner);
    }
    if (target != null) {
      List<SparkObject> queries = queriesOfWrite(execution).toList();
      return Stream.of(
          new Action(
              execution,
              queries,
              target,
              Stream.concat(producers.stream(), queries.stream()).toList()));
    }
    // A thread that began during a query reports its own queries as nested in that one.
    Stream<Action> inner = execution.nested.stream().flatMap(nested -> within(nested, producers));
    return analyzed.is("Command")
        ? inner
        : Stream.concat(Stream.of(new Action(execution, List.of(query), null, producers)), inner);
  }

  private static Stream<SparkObject> queriesOfWrite(Execution write) {
    SparkObject query = write.query();
    SparkObject analyzed = query.get("analyzed");
    if (!analyzed.is("Command")
        || !query.get("executedPlan").isAny("ExecutedCommandExec", "LeafV2CommandExec")) {
      return Stream.of(query);
    }
    List<SparkObject> nested =
        write.nested.stream()
            .filter(
                inner ->
                    inner.wasPlanned()
                        && !Housekeeping.includes(inner)
                        && !Housekeeping.isBookkeepingWithinWrite(inner))
            .flatMap(Action::queriesOfWrite)
            .toList();
    return nested.isEmpty() && Sinks.takesRdd(analyzed)
        ? Stream.of(Sessions.plan(write.session(), analyzed.get("query")))
        : nested.stream();
  }

  private List<BlindSpot> blindSpots() {
    Optional<BlindSpot> skipped =
        DeltaLake.skippedRewrite(
            execution.query().get("analyzed"),
            queries.stream().map(query -> query.get("analyzed")).toList(),
            queries.stream().anyMatch(this::isDeltaWrite));
    return Stream.concat(skipped.stream(), Sinks.hiddenIn(execution).stream()).toList();
  }

  private boolean isDeltaWrite(SparkObject query) {
    return execution
        .family()
        .anyMatch(
            member ->
                member.name().equals(DeltaLake.WRITE) && member.query().value() == query.value());
  }

  private Node combine(List<Node> planned) {
    List<Node> roots = new ArrayList<>(planned);
    for (int i = 0; i < roots.size(); i++) {
      if (isDeltaWrite(queries.get(i)) && OptimizedWrites.isOn(execution, target)) {
        roots.set(i, OptimizedWrites.over(roots.get(i), i));
      }
    }
    if (target == null) {
      return roots.get(0);
    }
    List<Column> partitions =
        queries.size() != 1 || DeltaLake.changesRows(execution.query().get("analyzed"))
            ? List.of()
            : PartitionedWrites.of(
                execution.session(),
                queries.get(0).get("analyzed"),
                Optional.of(target).filter(unused -> isDeltaWrite(queries.get(0))));
    if (roots.size() == 1
        && roots.get(0) instanceof Write write
        && write.target().fullName().equals(target.fullName())) {
      return new Write(write.operator(), write.target(), partitions, write.children());
    }
    // A nested write knows the table only by its folder, or by a staged name.
    List<Node> work =
        roots.stream()
            .flatMap(
                root -> root instanceof Write write ? write.children().stream() : Stream.of(root))
            .toList();
    Table located =
        roots.size() == 1 && roots.get(0) instanceof Write write && target.paths().isEmpty()
            ? new Table(target.name(), target.identifier(), write.target().paths())
            : target;
    return new Write(execution.query().get("analyzed").type(), located, partitions, work);
  }
}
