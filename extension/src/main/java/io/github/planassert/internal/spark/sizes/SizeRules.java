package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/** The optimizer rules through which one session's declared sizes take effect. */
public final class SizeRules {
  /** On a query that was planned with a test's declarations in the session of its class. */
  private static final SparkObject ON_LOAN =
      SparkObject.create("catalyst.trees.TreeNodeTag", "planassert.onLoan");

  /** What sizes the queries of this thread while the guard plans them aside. */
  private static final ThreadLocal<@Nullable Aside> ASIDE = new ThreadLocal<>();

  private record Aside(Declarer declarer, UnaryOperator<SparkObject> useCaches) {}

  /** Null in a session that planassert did not make, where the rules serve only the guard. */
  private final @Nullable Declarer own;

  private volatile @Nullable Declarer lent;

  public SizeRules(DeclaredSizes sizes) {
    own = new Declarer(sizes, false);
  }

  /** Rules that return at once, except while the guard plans a query aside. */
  public SizeRules() {
    own = null;
  }

  /** Runs planning code with the guard's sizes and caches, on this thread only. */
  public static <T> T aside(
      Declarer declarer, UnaryOperator<SparkObject> useCaches, Supplier<T> work) {
    ASIDE.set(new Aside(declarer, useCaches));
    try {
      return work.get();
    } finally {
      ASIDE.remove();
    }
  }

  public static boolean isAside() {
    return ASIDE.get() != null;
  }

  /**
   * Plans with the rule of {@link #addLastRuleTo} in a session that lacks it. Other threads' plans
   * have no marks for it.
   */
  public static void withLastRule(SparkSession session, Runnable planning) {
    SparkObject experimental = SparkObject.of(session).get("experimental");
    SparkObject before = experimental.get("extraOptimizations");
    new SizeRules().addLastRuleTo(session);
    try {
      planning.run();
    } finally {
      experimental.run("extraOptimizations_$eq", before);
    }
  }

  /** Whether the guard can plan in the session. */
  public static boolean canPlanAside(SparkSession session) {
    return of(session).isPresent();
  }

  /** Must come before other extensions, so that Delta has not yet skipped the fixture's files. */
  public void injectInto(SparkSessionExtensions extensions) {
    // Normalization still sees view names and unevaluated rows, and leaves the Dataset's own
    // analyzed plan untouched.
    extensions.injectPlanNormalizationRule(session -> new Step(plan -> declare(session, plan)));
    extensions.injectOptimizerRule(
        session ->
            new Step(plan -> plan.get("transformDown", Scala.rewrite(SizedResult::pushFilter))));
    extensions.injectPreCBORule(session -> new Step(SizeRules::scale));
    extensions.injectPlannerStrategy(session -> new SizedResult.Strategy());
  }

  /** Adds the rule for the scans of MERGE, UPDATE and DELETE, which are built late. */
  public void addLastRuleTo(SparkSession session) {
    SparkObject experimental = SparkObject.of(session).get("experimental");
    List<Object> rules =
        new ArrayList<>(
            experimental.list("extraOptimizations").stream()
                .filter(rule -> !(rule.value() instanceof Step))
                .toList());
    rules.add(new Step(plan -> hasV2Marks(plan) ? Trees.rewrite(plan, SizedScan::resize) : plan));
    experimental.run("extraOptimizations_$eq", rules);
  }

  public static DeclaredSizes declaredIn(SparkSession session) {
    return Optional.ofNullable(ASIDE.get())
        .map(Aside::declarer)
        .or(() -> of(session).flatMap(SizeRules::declarer))
        .map(Declarer::sizes)
        .orElse(DeclaredSizes.NONE);
  }

  /** Makes one session plan with another's sizes, until the result is run. */
  public static Runnable lend(SparkSession from, SparkSession to) {
    SizeRules borrower = of(to).orElseThrow();
    borrower.lent = new Declarer(declaredIn(from), false);
    return () -> borrower.lent = null;
  }

  public static boolean wasPlannedOnLoan(SparkObject query) {
    return query.get("commandExecuted").find("getTagValue", ON_LOAN).isPresent();
  }

  /** A plan as it was before a session's annotations resized it, so that another's can. */
  public static SparkObject withoutDeclarations(SparkObject plan) {
    return Trees.rewrite(plan, node -> node.find("getTagValue", Declarer.ORIGINAL).orElse(node));
  }

  static boolean areInstalledIn(SparkSession session) {
    return of(session).flatMap(SizeRules::declarer).isPresent();
  }

  private Optional<Declarer> declarer() {
    return Optional.ofNullable(lent).or(() -> Optional.ofNullable(own));
  }

  private static Optional<SizeRules> of(SparkSession session) {
    return Sessions.state(session).list("planNormalizationRules").stream()
        .filter(rule -> rule.value() instanceof Step)
        .map(rule -> rule.as(Step.class).owner())
        .findFirst();
  }

  private SparkObject declare(SparkSession session, SparkObject plan) {
    Aside aside = ASIDE.get();
    if (aside != null) {
      return aside.useCaches().apply(aside.declarer().declare(session, plan));
    }
    if (lent != null) {
      plan.run("setTagValue", ON_LOAN, true);
    }
    return declarer().orElseThrow().declare(session, plan);
  }

  private static SparkObject scale(SparkObject plan) {
    if (Trees.allLeaves(plan).stream()
        .noneMatch(leaf -> leaf.is("InMemoryRelation") || Mark.on(leaf).isPresent())) {
      return plan;
    }
    Flow flow = new Flow();
    SparkObject scaled =
        Trees.rewrite(
            plan,
            node -> flow.resizeCache(Pruning.apply(isAside() ? PartitionUdfs.disarm(node) : node)));
    if (!hasV2Marks(scaled) || scaled.is("RowLevelWrite")) {
      return scaled;
    }
    // Built now, so that join reordering and runtime filters see the declared sizes too.
    return Trees.rewrite(
        SparkObject.module("execution.datasources.v2.V2ScanRelationPushDown").get("apply", scaled),
        SizedScan::resize);
  }

  private static boolean hasV2Marks(SparkObject plan) {
    return Trees.allLeaves(plan).stream()
        .map(leaf -> leaf.is("DataSourceV2ScanRelation") ? leaf.get("relation") : leaf)
        .anyMatch(leaf -> leaf.is("DataSourceV2Relation") && Mark.on(leaf).isPresent());
  }

  private final class Step extends Rule<LogicalPlan> {
    private final UnaryOperator<SparkObject> rewrite;

    Step(UnaryOperator<SparkObject> rewrite) {
      this.rewrite = rewrite;
    }

    SizeRules owner() {
      return SizeRules.this;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return own == null && !isAside()
          ? plan
          : rewrite.apply(SparkObject.of(plan)).as(LogicalPlan.class);
    }
  }
}
