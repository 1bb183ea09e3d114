package io.github.planassert.internal.spark.read;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.model.Origin;
import io.github.planassert.internal.model.Query;
import io.github.planassert.internal.model.Source;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.bridge.UnknownHints;
import io.github.planassert.internal.spark.formats.Format;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.read.Expressions.Reference;
import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.SizeRules;
import io.github.planassert.plan.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The query as it was written, read from the analyzed plan. View names, aliases and hints are gone
 * from the physical plan, so its scans are traced back to here by column ids.
 */
final class WrittenQuery {
  /**
   * A leaf of the analyzed plan.
   *
   * @param ids the column ids that identify it; for a copied CTE, those of the reference to it
   * @param ancestors the analyzed nodes that it lies under, and itself
   */
  record Mention(
      Source source,
      SparkObject leaf,
      boolean inMemory,
      boolean copied,
      Set<Long> ids,
      Path ancestors) {}

  /**
   * The way down from the root of a query or subquery, innermost first.
   *
   * @param holder for the root of a subquery, the node that holds it
   */
  record Path(SparkObject node, int occurrence, @Nullable Path parent, @Nullable Path holder) {
    /** Like {@link #upwards}, and on through the queries around a subquery. */
    Stream<Path> outwards() {
      return Stream.iterate(
          this, Objects::nonNull, step -> step.parent == null ? step.holder : step.parent);
    }

    Stream<Path> upwards() {
      return Stream.iterate(this, Objects::nonNull, Path::parent);
    }
  }

  private final List<Mention> mentions = new ArrayList<>();
  private final Map<Long, Mention> mentionsById = new HashMap<>();
  private final Map<Long, SparkObject> definitions = new HashMap<>();
  private final Map<Long, List<Long>> sameColumns = new HashMap<>();
  private final IdentityHashMap<Object, List<SparkObject>> unionColumns = new IdentityHashMap<>();
  private final Map<Long, SparkObject> ctes = new HashMap<>();
  private final Set<Long> copiedCteIds = new HashSet<>();
  private final List<Reference> notNullChecks = new ArrayList<>();
  private final Set<String> notNullColumns = new HashSet<>();
  private final WrittenHints hints;
  private final Loops loops = new Loops();
  private final Function<SparkObject, Optional<SparkObject>> producers;
  private final DeclaredSizes sizes;
  private @Nullable Set<String> statementsOnDeclaredTables;
  private int occurrences;
  private int joins;

  WrittenQuery(
      SparkSession session,
      List<SparkObject> analyzedPlans,
      Function<SparkObject, Optional<SparkObject>> producers) {
    this.producers = producers;
    sizes = SizeRules.declaredIn(session);
    hints = new WrittenHints(session);
    analyzedPlans.forEach(plan -> visit(plan, null, Set.of()));
    nameFoldersApart();
    notNullChecks.forEach(check -> traceNotNull(check, new HashSet<>()));
  }

  Query toModel(
      int caches,
      List<String> declaredTables,
      List<String> actualTables,
      List<Query.Computation> computations,
      boolean returnsLists,
      Query.@Nullable Streaming streaming,
      List<Gap> gaps) {
    return new Query(
        mentions.stream().map(Mention::source).toList(),
        hints.all(),
        joins,
        caches,
        declaredTables,
        actualTables,
        computations,
        returnsLists,
        loops.growth().orElse(null),
        streaming,
        gaps);
  }

  List<Mention> mentions() {
    return mentions;
  }

  /** The nodes above its leaves, each once. */
  List<SparkObject> nodes() {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return mentions.stream()
        .flatMap(mention -> mention.ancestors().outwards())
        .map(Path::node)
        .filter(node -> seen.add(node.value()))
        .toList();
  }

  /** The captured execution whose rows a leaf reads as an RDD. */
  Optional<SparkObject> producerOf(SparkObject leaf) {
    return leaf.is("LogicalRDD") ? producers.apply(leaf) : Optional.empty();
  }

  /** The optimized plan of the micro-batch whose rows a leaf holds. */
  Optional<SparkObject> batchBehind(SparkObject leaf) {
    return producerOf(leaf)
        .filter(producer -> producer.is("IncrementalExecution"))
        .map(batch -> batch.get("optimizedPlan"));
  }

  /**
   * Whether the rows are VALUES or a range in an SQL statement that also reads a declared table,
   * and so no fixture.
   */
  boolean isLiteral(Mention mention) {
    Optional<String> sql =
        mention.leaf().isAny("LocalRelation", "Range") ? sqlOf(mention.leaf()) : Optional.empty();
    return sql.isPresent()
        && statementsOnDeclaredTables().contains(sql.get())
        && !isDeclared(mention);
  }

  private Set<String> statementsOnDeclaredTables() {
    if (statementsOnDeclaredTables == null) {
      statementsOnDeclaredTables =
          mentions.stream()
              .filter(this::isDeclared)
              .flatMap(mention -> mention.ancestors().upwards())
              .flatMap(step -> sqlOf(step.node()).stream())
              .collect(toSet());
    }
    return statementsOnDeclaredTables;
  }

  private boolean isDeclared(Mention mention) {
    return mention
        .ancestors()
        .upwards()
        .anyMatch(
            step ->
                step.node().is("SizedResult")
                    || Mark.on(step.node()).isPresent()
                    || sizes.names(step.node()));
  }

  private static Optional<String> sqlOf(SparkObject node) {
    return node.get("origin").find("sqlText").map(SparkObject::toString);
  }

  /** Whether the query itself, rather than the optimizer, checks this column for null. */
  boolean checksNotNull(Origin origin, String column) {
    return origin.candidates().stream().allMatch(id -> notNullColumns.contains(id + " " + column));
  }

  /** Whether the id is a column of a reference to a CTE whose copy has ids of its own. */
  boolean isCopiedCteColumn(long id) {
    return copiedCteIds.contains(id);
  }

  boolean hasCopiedCtes() {
    return !copiedCteIds.isEmpty();
  }

  /**
   * The mentions that a leaf of the optimized plan can stand for.
   *
   * @param context the ids by which the plan above knows these rows
   * @param borrowed whether the leaf is reached through reuse or a cache, so that its own ids are
   *     those of another mention
   */
  List<Mention> mentionsOf(SparkObject leaf, Set<Long> context, boolean borrowed) {
    Optional<Table> table = Tables.of(leaf);
    Predicate<Mention> sameTable =
        mention ->
            table.isPresent()
                ? !mention.inMemory()
                    && mention.source().table().fullName().equals(table.get().fullName())
                : mention.inMemory();
    if (!borrowed) {
      List<Mention> direct = mentionsBehind(leaf);
      if (!direct.isEmpty()) {
        return direct.stream().filter(mention -> table.isPresent() || mention.inMemory()).toList();
      }
    }
    List<Mention> same = mentions.stream().filter(sameTable).toList();
    Set<Long> related = withOrigins(context);
    List<Mention> nearby =
        same.stream().filter(mention -> !Collections.disjoint(mention.ids(), related)).toList();
    List<Mention> copies = same.stream().filter(Mention::copied).toList();
    return !nearby.isEmpty() ? nearby : borrowed || copies.isEmpty() ? same : copies;
  }

  /** The mentions whose columns a leaf of the optimized plan has, also through a cache. */
  List<Mention> mentionsBehind(SparkObject leaf) {
    return withOrigins(
            Trees.outputIds(leaf.is("DataSourceV2ScanRelation") ? leaf.get("relation") : leaf))
        .stream()
        .map(mentionsById::get)
        .filter(Objects::nonNull)
        .map(mention -> mention.source().id())
        .distinct()
        .map(mentions::get)
        .toList();
  }

  /** Adds a table that only the optimized plan reads, such as one behind a folded command. */
  Mention mention(SparkObject leaf) {
    return addMention(new Path(leaf, occurrences++, null, null), Set.of());
  }

  /**
   * Of folders with the same name, each goes by as much of its path as tells it from the others.
   */
  private void nameFoldersApart() {
    List<Table> tables =
        mentions.stream().map(mention -> mention.source().table()).distinct().toList();
    mentions.replaceAll(
        mention -> {
          Source source = mention.source();
          Table table = Tables.apartFrom(tables, source.table());
          return table.equals(source.table())
              ? mention
              : new Mention(
                  new Source(source.id(), table, source.aliases()),
                  mention.leaf(),
                  mention.inMemory(),
                  mention.copied(),
                  mention.ids(),
                  mention.ancestors());
        });
  }

  /** The ids, and those of all the columns that they are computed from. */
  private Set<Long> withOrigins(Set<Long> ids) {
    Set<Long> all = new LinkedHashSet<>(ids);
    Deque<Long> rest = new ArrayDeque<>(ids);
    while (!rest.isEmpty()) {
      SparkObject definition = definitions.get(rest.remove());
      if (definition != null) {
        Expressions.references(definition).stream()
            .map(Reference::id)
            .filter(all::add)
            .forEach(rest::add);
      }
    }
    return all;
  }

  private void visit(SparkObject node, @Nullable Path above, Set<Long> copyIds) {
    visit(new Path(node, occurrences++, above, null), copyIds);
  }

  private void visit(Path path, Set<Long> copyIds) {
    SparkObject node = path.node();
    loops.saw(node);
    int firstMention = mentions.size();
    UnknownHints.namesOn(node).forEach(hints::addIfUnknown);
    if (node.is("WithCTE")) {
      node.list("cteDefs").forEach(cte -> ctes.put(cte.number("id"), cte.get("child")));
      visit(node.get("plan"), path, copyIds);
    } else if (node.is("CTERelationRef")) {
      visitCte(node, path, copyIds);
    } else if (node.is("LeafNode")) {
      if (!node.isAny("OneRowRelation", "UnionLoopRef", "Command")
          && !Format.any(format -> format.isFileList(node))) {
        addMention(path, copyIds);
      }
    } else {
      List<SparkObject> children = Trees.children(node);
      children.forEach(child -> visit(child, path, copyIds));
      hints.collect(
          node,
          () ->
              mentions.subList(firstMention, mentions.size()).stream()
                  .map(Mention::source)
                  .toList());
      joins += node.is("Join") ? 1 : 0;
      if (node.is("Union")) {
        // A union's columns are its first branch's. Spark would work them out anew for each level.
        List<SparkObject> columns = columnsOf(children.get(0));
        unionColumns.put(node.value(), columns);
        children.stream().skip(1).forEach(child -> link(columns, child));
      }
      node.list("expressions").forEach(expression -> visitExpression(path, expression, copyIds));
    }
  }

  private void visitCte(SparkObject reference, Path path, Set<Long> copyIds) {
    SparkObject body = ctes.get(reference.number("cteId"));
    if (body == null) {
      return;
    }
    link(reference.list("output"), body);
    Set<Long> ids = Trees.outputIds(reference);
    if (ids.equals(Trees.outputIds(body))) {
      visit(body, path, copyIds);
    } else {
      // The optimizer inlines this reference with new ids. Only the reference's own ids survive.
      copiedCteIds.addAll(ids);
      visit(body, path, copyIds.isEmpty() ? ids : copyIds);
    }
  }

  private void visitExpression(Path holder, SparkObject expression, Set<Long> copyIds) {
    if (expression.is("Alias")) {
      definitions.put(Trees.id(expression), expression.get("child"));
    }
    if (expression.is("Attribute")) {
      return;
    }
    if (holder.node().isAny("Filter", "Join")) {
      Trees.conjuncts(expression)
          .forEach(
              term ->
                  notNullOperand(term)
                      .flatMap(Expressions::asReference)
                      .ifPresent(notNullChecks::add));
    }
    // A subquery's tables are not part of the views and aliases around it.
    Trees.flatten(expression).stream()
        .filter(part -> part.is("SubqueryExpression"))
        .forEach(
            subquery ->
                visit(new Path(subquery.get("plan"), occurrences++, null, holder), copyIds));
  }

  private static Optional<SparkObject> notNullOperand(SparkObject term) {
    if (term.is("Not") && term.get("child").is("IsNull")) {
      return term.get("child").find("child");
    }
    return term.is("IsNotNull") ? term.find("child") : Optional.empty();
  }

  private List<SparkObject> columnsOf(SparkObject node) {
    return Objects.requireNonNullElseGet(unionColumns.get(node.value()), () -> node.list("output"));
  }

  /** Records that each of the columns holds the values of the plan's at its place. */
  private void link(List<SparkObject> outerColumns, SparkObject inner) {
    List<SparkObject> innerColumns = columnsOf(inner);
    for (int i = 0; i < outerColumns.size(); i++) {
      sameColumns
          .computeIfAbsent(Trees.id(outerColumns.get(i)), id -> new ArrayList<>())
          .add(Trees.id(innerColumns.get(i)));
    }
  }

  private void traceNotNull(Reference check, Set<Long> seen) {
    if (!seen.add(check.id())) {
      return;
    }
    for (Mention mention : mentions) {
      for (SparkObject column : mention.leaf().list("output")) {
        if (Trees.id(column) == check.id()) {
          notNullColumns.add(
              mention.source().id()
                  + " "
                  + new Reference(check.id(), column.string("name"), check.fields()).path());
        }
      }
    }
    Optional.ofNullable(definitions.get(check.id()))
        .flatMap(Expressions::asReference)
        .ifPresent(renamed -> traceNotNull(renamed.with(check.fields()), seen));
    sameColumns
        .getOrDefault(check.id(), List.of())
        .forEach(id -> traceNotNull(new Reference(id, check.name(), check.fields()), seen));
  }

  private Mention addMention(Path path, Set<Long> copyIds) {
    SparkObject leaf = path.node();
    List<Source.Alias> aliases =
        path.upwards()
            .filter(step -> step.node().is("SubqueryAlias"))
            .map(
                step ->
                    new Source.Alias(
                        String.join(".", Trees.aliasParts(step.node())), step.occurrence()))
            .filter(alias -> !alias.name().startsWith("__auto_generated"))
            .toList();
    Optional<Table> stored = Tables.of(leaf);
    Table table =
        stored
            .or(() -> producerOf(leaf).flatMap(WrittenQuery::onlyTableOf))
            .orElseGet(() -> new Table(nameOfRows(path, aliases), List.of(), List.of()));
    boolean copied = !copyIds.isEmpty();
    Mention mention =
        new Mention(
            new Source(mentions.size(), table, aliases),
            leaf,
            stored.isEmpty(),
            copied,
            copied ? copyIds : Trees.outputIds(leaf),
            path);
    mentions.add(mention);
    if (!copied) {
      mention.ids().forEach(id -> mentionsById.putIfAbsent(id, mention));
    }
    return mention;
  }

  private static Optional<Table> onlyTableOf(SparkObject execution) {
    List<SparkObject> leaves = Trees.leaves(execution.get("analyzed"));
    return leaves.size() == 1 ? Tables.of(leaves.get(0)) : Optional.empty();
  }

  /** Rows in memory go by their view name or alias, unless that covers other tables too. */
  private static String nameOfRows(Path path, List<Source.Alias> aliases) {
    boolean alone =
        path.upwards()
            .skip(1)
            .takeWhile(step -> !step.node().is("SubqueryAlias"))
            .allMatch(step -> step.node().is("UnaryNode"));
    if (alone && !aliases.isEmpty()) {
      return aliases.get(0).name();
    }
    SparkObject leaf = path.node();
    return (leaf.is("Range") ? "range" : "rows")
        + leaf.list("output").stream()
            .limit(3)
            .map(column -> column.string("name"))
            .collect(joining(", ", "(", ")"));
  }
}
