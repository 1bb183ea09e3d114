package io.github.planassert.internal.spark.sizes;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.plan.Size;
import io.github.planassert.plan.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Gives the tables, views and aliases of analyzed plans the sizes that are declared for them. */
public final class Declarer {
  /**
   * What the guard takes a table with no declaration to hold. It may be far less, so no hazard
   * rests on it being too large.
   */
  public static final Extent ASSUMED = Extent.upTo(0, 100L << 30, Size.Doubt.UNDECLARED);

  /** On a resized node, the node that it replaces. */
  static final SparkObject ORIGINAL =
      SparkObject.create("catalyst.trees.TreeNodeTag", "planassert.original");

  private final DeclaredSizes sizes;
  private final WrittenSizes written = new WrittenSizes();
  private final Map<String, String> claimedTables = new ConcurrentHashMap<>();

  private final boolean assumesLarge;
  private final Set<Table> assumed = ConcurrentHashMap.newKeySet();

  /** With the flag, a table that has no declaration is planned as a large one. */
  public Declarer(DeclaredSizes sizes, boolean assumesLarge) {
    this.sizes = sizes;
    this.assumesLarge = assumesLarge;
  }

  /** The tables that were taken to be large. */
  public Set<Table> assumed() {
    return Set.copyOf(assumed);
  }

  /** Takes note of a command that is not itself planned with these sizes. */
  public void noteWrite(
      SparkSession session, SparkObject command, UnaryOperator<SparkObject> prepare) {
    written.note(command, query -> resizeAll(session, prepare.apply(query)));
  }

  DeclaredSizes sizes() {
    return sizes;
  }

  public SparkObject declare(SparkSession session, SparkObject plan) {
    if (!assumesLarge) {
      noteWrite(session, plan, UnaryOperator.identity());
    }
    return resizeAll(session, plan);
  }

  private SparkObject resizeAll(SparkSession session, SparkObject plan) {
    if (sizes.isEmpty() && written.isEmpty() && !assumesLarge) {
      return plan;
    }
    return Sessions.active(
        session,
        () ->
            Nullability.ofFiles(
                plan.get(
                    "transformDownWithSubqueries",
                    Scala.rewrite(
                        node -> {
                          Optional<SparkObject> resized =
                              node.is("SubqueryAlias")
                                  ? ofAlias(session, node)
                                  : Storage.isRelation(node) ? ofTable(node) : Optional.empty();
                          resized.ifPresent(
                              copy -> {
                                copy.run("copyTagsFrom", node);
                                copy.run("setTagValue", ORIGINAL, node);
                              });
                          return resized.orElse(node);
                        }))));
  }

  private Optional<SparkObject> ofTable(SparkObject leaf) {
    if (assumesLarge && SizedRows.isUnsized(leaf)) {
      return Optional.of(assume(leaf, ""));
    }
    Table table = Tables.of(leaf).orElse(null);
    // Of a stream, only a micro-batch of files can be resized: its size is then that of each batch.
    if (table == null
        || Format.any(format -> format.isLog(leaf))
        || (leaf.flag("isStreaming") && !leaf.is("LogicalRelation"))) {
      return Optional.empty();
    }
    Optional<DeclaredSize> declared = sizes.of(leaf).map(DeclaredSizes.Match::size);
    if (Mark.on(leaf).isPresent()) {
      return Optional.empty();
    }
    Optional<Extent> flowed =
        written
            .of(table)
            .filter(
                unused ->
                    declared.filter(size -> !size.table().equals(DeclaredSize.ALL)).isEmpty());
    if (flowed.isPresent()) {
      DeclaredSize size =
          DeclaredSize.of(table.name(), Math.round(flowed.get().usual()))
              .withAnalyzed(SQLConf.get().autoSizeUpdateEnabled());
      return Optional.of(Resizer.ofTable(leaf, size, flowed.get()));
    }
    if (declared.isEmpty() && assumesLarge) {
      assumed.add(table);
      return Optional.of(assume(leaf, table.name()));
    }
    return declared
        .filter(size -> !size.isActual())
        .map(
            size -> {
              claim(size, table);
              return Resizer.ofTable(
                  leaf, size.isPattern() ? size.named(table.name()) : size, size.extent());
            });
  }

  private SparkObject assume(SparkObject leaf, String name) {

    return Resizer.ofTable(
        leaf, DeclaredSize.of(name, Math.round(ASSUMED.usual())).withAnalyzed(true), ASSUMED);
  }

  private Optional<SparkObject> ofAlias(SparkSession session, SparkObject alias) {

    return sizes
        .of(alias)
        .filter(
            match -> !match.size().isActual() && !alias.flag("isStreaming") && wins(match, alias))
        .map(
            match ->
                Resizer.ofResult(
                    session,
                    alias,
                    match.size(),
                    match.size().isPattern() ? alias.string("alias") : match.size().table()));
  }

  /** Whether the size of a view or alias applies, in the face of those of what it reads. */
  private boolean wins(DeclaredSizes.Match own, SparkObject alias) {
    List<SparkObject> below = Trees.flatten(alias.get("child"));
    List<DeclaredSizes.Match> rivals =
        below.stream().flatMap(node -> sizes.of(node).stream()).toList();
    boolean assumed =
        below.stream().anyMatch(node -> node.is("SizedResult") || Mark.on(node).isPresent());
    if (rivals.stream().anyMatch(rival -> rival.size() == own.size())) {
      return false;
    }
    if (below.stream()
            .allMatch(
                node ->
                    node.isAny(
                        "SubqueryAlias",
                        "View",
                        "Project",
                        "ResolvedHint",
                        "LeafNode",
                        "SizedResult"))
        || below.get(0).is("SizedResult")) {
      // Two names for the same rows.
      return !assumed
          && below.stream().noneMatch(node -> node.is("CTERelationRef"))
          && rivals.stream().allMatch(rival -> own.rank() < rival.rank());
    }
    // A name in a file is meant for a table, and may be an alias's by chance.
    return (rivals.isEmpty() && !assumed) || own.kind() == SizeList.Kind.ANNOTATIONS;
  }

  private void claim(DeclaredSize size, Table table) {
    // A catalog table read by its path is still that table.
    String identity = table.paths().isEmpty() ? table.fullName() : table.paths().get(0);
    // Nobody wrote a guarded test for its sizes, so a name counts for all that it fits.
    String claimed =
        size.isPattern() || assumesLarge
            ? identity
            : claimedTables.computeIfAbsent(size.table(), unused -> identity);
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
}
