package io.github.planassert.internal.spark.session;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.files.FixtureFiles;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.plan.Table;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Makes a plan of one session read the tables and files of another, which is its copy. */
final class Rebinder {
  private final FixtureFiles files;
  private final SparkSession session;

  Rebinder(FixtureFiles files, SparkSession session) {
    this.files = files;
    this.session = session;
  }

  SparkObject rebind(SparkObject plan) {
    return Trees.rewrite(
        plan,
        node -> {
          Table table =
              node.is("LeafNode") && !node.flag("isStreaming")
                  ? Tables.of(node).orElse(null)
                  : null;
          if (table == null) {
            return node;
          }
          if (table.identifier().size() > 1
              && !node.probe("relation")
                  .filter(relation -> relation.is("JDBCRelation"))
                  .isPresent()) {
            return reread(node, table.identifier());
          }
          SparkObject relation =
              node.probe("relation").filter(found -> found.is("HadoopFsRelation")).orElse(null);
          return relation == null
              ? node
              : node.copy(
                  Map.of(
                      "relation",
                      relation.copy(
                          Map.of("sparkSession", session, "location", ownFiles(relation)))));
        });
  }

  /**
   * A view on a script's copy of a folder moves to this session's copy, since it can be written to.
   */
  private SparkObject ownFiles(SparkObject relation) {
    SparkObject index = relation.get("location");
    List<URI> roots =
        index.list("rootPaths").stream().map(root -> root.get("toUri").as(URI.class)).toList();
    if (!index.is("InMemoryFileIndex") || !roots.stream().allMatch(FixtureFiles::isOwn)) {
      return index;
    }
    Map<String, String> options = Sessions.toMap(relation.get("options"));
    options.replaceAll(
        (key, value) ->
            key.equalsIgnoreCase("basePath")
                ? new org.apache.hadoop.fs.Path(
                        files.copy(new org.apache.hadoop.fs.Path(value).toUri()))
                    .toString()
                : value);
    return SparkObject.create(
        "execution.datasources.InMemoryFileIndex",
        session,
        roots.stream().map(root -> new org.apache.hadoop.fs.Path(files.copy(root))).toList(),
        Scala.map(options),
        Scala.option(relation.get("schema")));
  }

  /** The same table from this session's catalog, under the column ids that the plan refers to. */
  private SparkObject reread(SparkObject leaf, List<String> identifier) {
    String name =
        identifier.stream().map(part -> "`" + part.replace("`", "``") + "`").collect(joining("."));
    if (!session.catalog().tableExists(name)) {
      return leaf;
    }
    SparkObject own = Trees.leaves(Sessions.execution(session.table(name)).get("analyzed")).get(0);
    if (leaf.is("DataSourceV2Relation") && own.is("DataSourceV2Relation")) {
      return leaf.copy(
          Map.of(
              "table",
              own.get("table"),
              "catalog",
              Scala.option(own.find("catalog").orElse(null))));
    }
    List<String> columns =
        own.is("HiveTableRelation") ? List.of("dataCols", "partitionCols") : List.of("output");
    SparkObject renumbered = own.copy(columns.stream().collect(toMap(part -> part, leaf::list)));
    return Mark.carryOver(leaf, renumbered);
  }
}
