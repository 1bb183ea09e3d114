package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Tables;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/** The optimizer rules through which one session's declared sizes take effect. */
public final class SizeRules {
  /** On a resized node, the node that it replaces. */
  private static final SparkObject ORIGINAL =
      SparkObject.create("catalyst.trees.TreeNodeTag", "planassert.original");

  /** On a query that was planned with a test's declarations in the session of its class. */
  private static final SparkObject ON_LOAN =
      SparkObject.create("catalyst.trees.TreeNodeTag", "planassert.onLoan");

  private final List<DeclaredSize> sizes;
  private volatile @Nullable SizeRules lender;
  private final Map<List<Object>, Optional<DeclaredSize>> matches = new ConcurrentHashMap<>();
  private final Map<DeclaredSize, String> claimedTables = new ConcurrentHashMap<>();

  /** Takes the declarations nearest first: of two that name one table, the first applies. */
  public SizeRules(List<DeclaredSize> sizes) {
    this.sizes = List.copyOf(sizes);
  }

  /** Must come before other extensions, so that Delta has not yet skipped the fixture's files. */
  public void injectInto(SparkSessionExtensions extensions) {
    // Normalization still sees view names and unevaluated rows, and leaves the Dataset's own
    // analyzed plan untouched.
    extensions.injectPlanNormalizationRule(session -> new Step(plan -> declare(session, plan)));
    extensions.injectPreCBORule(session -> new Step(SizeRules::scale));
    extensions.injectPlannerStrategy(V1Fallbacks::new);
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

  public static List<DeclaredSize> declaredIn(SparkSession session) {
    return of(session)
        .map(rules -> Objects.requireNonNullElse(rules.lender, rules).sizes)
        .orElse(List.of());
  }

  /** Makes one session plan with another's sizes, until the result is run. */
  public static Runnable lend(SparkSession from, SparkSession to) {
    SizeRules borrower = of(to).orElseThrow();
    borrower.lender = new SizeRules(declaredIn(from));
    return () -> borrower.lender = null;
  }

  public static boolean wasPlannedOnLoan(SparkObject query) {
    return query.get("commandExecuted").find("getTagValue", ON_LOAN).isPresent();
  }

  /** A plan as it was before a session's annotations resized it, so that another's can. */
  public static SparkObject withoutDeclarations(SparkObject plan) {
    return Trees.rewrite(plan, node -> node.find("getTagValue", ORIGINAL).orElse(node));
  }

  static boolean areInstalledIn(SparkSession session) {
    return of(session).isPresent();
  }

  private static Optional<SizeRules> of(SparkSession session) {
    return Sessions.state(session).list("planNormalizationRules").stream()
        .filter(rule -> rule.value() instanceof Step)
        .map(rule -> rule.as(Step.class).owner())
        .findFirst();
  }

  private SparkObject declare(SparkSession session, SparkObject plan) {
    SizeRules lent = lender;
    if (lent != null) {
      plan.run("setTagValue", ON_LOAN, true);
      return lent.declare(session, plan);
    }
    if (sizes.isEmpty()) {
      return plan;
    }
    boolean caseSensitive = Sessions.conf(session).caseSensitiveAnalysis();
    return Trees.rewrite(
        plan,
        node -> {
          DeclaredSize size = sizeOf(node, caseSensitive).orElse(null);
          if (size == null) {
            return node;
          }
          SparkObject resized = Resizer.resize(session, node, size);
          resized.run("copyTagsFrom", node);
          resized.run("setTagValue", ORIGINAL, node);
          return resized;
        });
  }

  private Optional<DeclaredSize> sizeOf(SparkObject node, boolean caseSensitive) {
    if (node.is("SubqueryAlias")) {
      // A view or alias counts only where nothing below it has been declared.
      return firstNaming(Tables.named(Trees.aliasParts(node), List.of()), caseSensitive)
          .filter(size -> isUndeclared(node));
    }
    Table table = node.is("LeafNode") ? Tables.of(node).orElse(null) : null;
    if (table == null) {
      return Optional.empty();
    }
    Optional<DeclaredSize> found =
        firstNaming(table, caseSensitive).filter(size -> isUndeclared(node));
    found.ifPresent(size -> claim(size, table));
    return found;
  }

  /** Remembered, since a sizes file can hold a whole catalog. */
  private Optional<DeclaredSize> firstNaming(Table table, boolean caseSensitive) {
    return matches.computeIfAbsent(
        List.of(table, caseSensitive),
        unused ->
            sizes.stream()
                .filter(
                    size ->
                        size.table().equals(DeclaredSize.ALL)
                            || table.isCalled(size.table(), caseSensitive))
                .findFirst()
                .filter(size -> !size.isActual()));
  }

  private void claim(DeclaredSize size, Table table) {
    // A catalog table read by its path is still that table.
    String identity = table.paths().isEmpty() ? table.fullName() : table.paths().get(0);
    String claimed = claimedTables.computeIfAbsent(size, unused -> identity);
    if (!claimed.equals(identity)) {
      throw new IllegalArgumentException(
          "The size declared for \""
              + size.table()
              + "\" is ambiguous: it fits "
              + claimed
              + " and "
              + identity
              + ". Name the table with its database, or with more of its path.");
    }
  }

  private static boolean isUndeclared(SparkObject node) {
    // Of a stream, only a micro-batch of files can be resized: its size is then that of each batch.
    return (!node.flag("isStreaming") || node.is("LogicalRelation"))
        && Trees.leaves(node).stream()
            .noneMatch(leaf -> Mark.on(leaf).isPresent() || leaf.is("CTERelationRef"));
  }

  private static SparkObject scale(SparkObject plan) {
    if (Trees.allLeaves(plan).stream().noneMatch(leaf -> Mark.on(leaf).isPresent())) {
      return plan;
    }
    SparkObject scaled = Trees.rewrite(plan, PartitionShare::apply);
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
      return rewrite.apply(SparkObject.of(plan)).as(LogicalPlan.class);
    }
  }
}
