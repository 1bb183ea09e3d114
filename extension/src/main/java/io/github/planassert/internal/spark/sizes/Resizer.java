package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Gives a table, or the result of a plan, its declared size. */
public final class Resizer {
  private static final String[] SELECTION = {
    "SubqueryAlias", "View", "Project", "Filter", "ResolvedHint"
  };

  private Resizer() {}

  /** The Dataset that reads the same rows at the declared size. */
  public static <T> Dataset<T> assume(Dataset<T> dataset, long bytes) {
    Sessions.requireClassic(dataset);
    if (dataset.isStreaming()) {
      throw new IllegalArgumentException(
          "A stream has no size to assume. Declare the sizes of the static tables that it is joined with.");
    }
    SparkSession session = dataset.sparkSession();
    SparkObject query = Sessions.execution(dataset).get("commandExecuted");
    SparkObject plan =
        Sessions.active(
            session,
            () ->
                Nullability.ofFiles(
                    ofResult(
                        session,
                        query,
                        DeclaredSize.of("", bytes),
                        "#" + SparkObject.of(dataset).get("id") + " " + bytes)));
    if (!SizeRules.areInstalledIn(session)
        && Trees.flatten(plan).stream().anyMatch(Resizer::needsRules)) {
      throw new IllegalArgumentException(
          "Spark would discard the size of a partitioned table, a V2 table or a whole query in this session. Use a session from @SparkLocal, which keeps it.");
    }
    @SuppressWarnings("unchecked")
    Dataset<T> resized =
        SparkObject.module(SparkObject.classic("Dataset"))
            .get("apply", session, plan, dataset.encoder())
            .as(Dataset.class);
    return resized;
  }

  /** A relation that holds so much data, and of which the planner assumes so much. */
  public static SparkObject ofRelation(SparkObject leaf, Extent data, Extent planned) {
    return new Mark(
            DeclaredSize.of("", Math.round(data.usual())).withAnalyzed(true),
            data,
            planned,
            1,
            Set.of())
        .attachTo(leaf);
  }

  /** A stored table that holds so much data, of which it may read only some folders. */
  static SparkObject ofTable(SparkObject leaf, DeclaredSize size, Extent whole) {
    return PlannerKnowledge.ofTable(leaf, size, inFoldersRead(leaf, size, whole)).attachTo(leaf);
  }

  /**
   * A plan with the same output that the planner takes to have the size. Where it only selects from
   * one stored table, that table is resized, so that pushdown, pruning and buckets stay real.
   *
   * @param identity tells it from an equal fixture that stands for another table
   */
  static SparkObject ofResult(
      SparkSession session, SparkObject plan, DeclaredSize declared, String identity) {
    DeclaredSize size = declared.withAnalyzed(declared.hasStatistics().orElse(true));
    Extent bytes = PlannerKnowledge.ofResult(plan, size);
    if (isFixture(plan)) {
      return keepingNames(
          plan, rows -> ofTable(SizedRows.relation(session, rows, identity), size, bytes));
    }
    SparkObject leaf = plan;
    List<SparkObject> conditions = new ArrayList<>();
    for (; leaf.isAny(SELECTION); leaf = leaf.get("child")) {
      leaf.probe("condition").ifPresent(conditions::add);
    }
    if (!Storage.isRelation(leaf)) {
      return keepingNames(
          plan,
          work ->
              underHints(
                  Trees.rewrite(
                      work,
                      node -> isInMemory(node) ? SizedRows.relation(session, node, "") : node),
                  size));
    }
    boolean prunes =
        conditions.stream().anyMatch(condition -> SizedResult.narrows(condition, plan));
    // The planner scales by row width on the way up, so the table must be that much larger.
    // A V2 scan does so by other widths than the operators above it.
    boolean isV2 = leaf.is("DataSourceV2Relation");
    double wider =
        isV2
            ? PlannerKnowledge.widthOf(leaf) / Math.max(1, PlannerKnowledge.widthOf(plan))
            : rowWidth(leaf) / rowWidth(plan);
    boolean scalesTwice =
        isV2
            && !((conditions.isEmpty() || wider == 1)
                && Trees.outputIds(leaf).containsAll(Trees.outputIds(plan)));
    Mark mark = PlannerKnowledge.of(leaf, size, bytes.times(wider)).with(Mark.Trait.OF_ROWS);
    // Spark would share the work on two tables whose fixture is the same file.
    SparkObject own =
        size.table().isEmpty()
            ? FileRelations.withOption(session, leaf, "planassert.table", identity)
            : leaf;
    SparkObject resized =
        replaceLeaf(plan, (prunes ? mark.with(Mark.Trait.OF_RESULT) : mark).attachTo(own));
    return prunes || scalesTwice ? keepingNames(resized, rows -> underHints(rows, size)) : resized;
  }

  /** Whether the plan only makes up rows in memory, with no work that a check could count. */
  static boolean isFixture(SparkObject plan) {
    return isInMemory(plan)
        || SizedRows.isUnsized(plan)
        || ((plan.isAny(SELECTION) || plan.isAny("Union", "Generate", "SerializeFromObject"))
            && plan.list("subqueries").isEmpty()
            && Trees.children(plan).stream().allMatch(Resizer::isFixture));
  }

  public static boolean isInMemory(SparkObject node) {
    return node.isAny(
            "LocalRelation",
            "Range",
            "LogicalRDD",
            "ExternalRDD",
            "OneRowRelation",
            "CommandResult")
        && !node.flag("isStreaming");
  }

  /** Spark's estimate of the bytes in one row of the plan. */
  static double rowWidth(SparkObject plan) {
    return 8 + PlannerKnowledge.widthOf(plan);
  }

  private static Extent inFoldersRead(SparkObject leaf, DeclaredSize size, Extent all) {
    if (Storage.of(leaf) != Storage.FILES
        || leaf.flag("isStreaming")
        || Tables.of(leaf)
            .filter(table -> table.identifier().isEmpty() && !namesPartition(size))
            .isEmpty()) {
      return all;
    }
    Set<String> folders = PartitionFolders.readBy(leaf);
    // A glob or a folder above further ones stands for partitions that only production has.
    boolean whole =
        Tables.globOf(leaf).filter(glob -> glob.matches(".*=[^/]*[*?\\[{].*")).isEmpty()
            && folders.stream()
                .allMatch(
                    folder ->
                        PartitionFolders.parse(folder)
                            .keySet()
                            .containsAll(Storage.partitionColumnsOf(leaf)));
    return folders.isEmpty()
        ? all
        : new LoggedReads(size, FilterKey.ofFolders(folders, true), true)
            .bytes(all.times(new PartitionShare(size).ofFolders(folders, whole)));
  }

  private static boolean namesPartition(DeclaredSize size) {
    return size.table().contains("=");
  }

  /** Spark would not look through the size for the hints of a join above it. */
  private static SparkObject underHints(SparkObject plan, DeclaredSize size) {
    SparkObject parts =
        SparkObject.module("catalyst.optimizer.EliminateResolvedHint")
            .get("extractHintsFromPlan", plan);
    SparkObject sized =
        SizedResult.over(
            parts.get("_1"), size.table(), PlannerKnowledge.ofResult(plan, size), false);
    List<SparkObject> hints = parts.list("_2");
    for (int i = hints.size() - 1; i >= 0; i--) {
      sized = SparkObject.create("catalyst.plans.logical.ResolvedHint", sized, hints.get(i));
    }
    return sized;
  }

  private static SparkObject keepingNames(SparkObject plan, UnaryOperator<SparkObject> replace) {
    return plan.isAny("SubqueryAlias", "ResolvedHint")
        ? withChild(plan, keepingNames(plan.get("child"), replace))
        : replace.apply(plan);
  }

  private static SparkObject replaceLeaf(SparkObject plan, SparkObject leaf) {
    return plan.is("LeafNode") ? leaf : withChild(plan, replaceLeaf(plan.get("child"), leaf));
  }

  private static SparkObject withChild(SparkObject plan, SparkObject child) {
    return plan.get("withNewChildren", List.of(child));
  }

  private static boolean needsRules(SparkObject node) {
    return node.isAny("SizedResult", "DataSourceV2Relation")
        || (Storage.isRelation(node) && Storage.of(node).shrinksByFilters());
  }
}
