package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.Table;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names the tables of logical plans. */
public final class Tables {
  /** Marks a catalog entry that exists only to carry a declared size. */
  public static final String UNNAMED = "planassert.unnamed";

  /** The option of a relation that stands for a micro-batch's files. */
  public static final String OF_STREAM = "planassert.stream";

  /** The option that names a relation on a temporary folder. */
  public static final String CALLED = "planassert.called";

  private static final Pattern TEMPORARY =
      Pattern.compile(".*/(junit|te?mp|spark)[-_]?\\*[^/]*|.*\\*[^/]*/[^/\\p{L}]*\\*[^/\\p{L}]*");
  private static final Pattern PART_OF_A_TABLE = Pattern.compile("(/[^/=]+=[^/]*)*(/part-[^/]*)?$");

  private static final Pattern IMPLIED = Pattern.compile("^(spark_catalog\\.)?(default\\.)?");

  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

  private Tables() {}

  /** The table that a leaf reads; empty for rows in memory. */
  public static Optional<Table> of(SparkObject leaf) {
    if (leaf.is("DataSourceV2ScanRelation") || leaf.is("StreamingDataSourceV2ScanRelation")) {
      return of(leaf.get("relation"));
    }
    if (leaf.is("LogicalRelation")) {
      return ofV1(leaf);
    }

    if (leaf.is("DataSourceV2RelationBase") || leaf.is("DataSourceV2Relation")) {
      return Optional.of(ofV2(leaf));
    }
    return ofFormat(leaf);
  }

  /** What a leaf reads from: its V1 relation or V2 table, or else the leaf itself. */
  public static SparkObject sourceOf(SparkObject leaf) {
    SparkObject source =
        leaf.is("LogicalRelation")
            ? leaf.get("relation")
            : leaf.is("DataSourceV2Relation") ? leaf.get("table") : leaf;
    return source.is("RowLevelOperationTable") ? source.get("table") : source;
  }

  private static Optional<Table> ofFormat(SparkObject source) {
    return Format.of(source).flatMap(format -> format.tableOf(source));
  }

  public static Table ofCatalog(SparkObject catalogTable) {
    return named(
        catalogTable.get("identifier").strings("nameParts"),
        catalogTable.get("storage").find("locationUri").map(Tables::path).stream().toList());
  }

  /** A table by its full name. The session catalog and its default database go without saying. */
  public static Table named(List<String> parts, List<String> paths) {
    List<String> identifier = SnapshotCatalog.restore(parts);
    return new Table(
        IMPLIED.matcher(String.join(".", identifier)).replaceFirst(""), identifier, paths);
  }

  /** A table read from files, named after the folder that holds them all. */
  public static Table at(List<String> roots) {
    Set<String> paths = new LinkedHashSet<>();
    roots.forEach(
        root -> paths.add(PART_OF_A_TABLE.matcher(Table.plainPath(root)).replaceFirst("")));
    String folder = paths.stream().reduce(Tables::commonFolder).orElse("files");
    List<String> all =
        Stream.of(
                List.of(folder),
                paths,
                roots.size() == 1 ? List.of(Table.plainPath(roots.get(0))) : List.<String>of())
            .flatMap(Collection::stream)
            .distinct()
            .toList();
    return new Table(folder.substring(folder.lastIndexOf('/') + 1), List.of(), all);
  }

  /** The table under the shortest ending of its path that none of the others has. */
  public static Table apartFrom(List<Table> others, Table table) {
    if (!table.identifier().isEmpty() || table.paths().isEmpty()) {
      return table;
    }
    String path = table.fullName();
    List<Table> rivals =
        others.stream()
            .filter(other -> !other.paths().contains(path) && other.hasPath(table.name(), false))
            .toList();
    String name = table.name();
    while (name.length() < path.length() && fitsAny(rivals, name)) {
      name = path.substring(path.lastIndexOf('/', path.length() - name.length() - 2) + 1);
    }
    return new Table(name, List.of(), table.paths());
  }

  private static boolean fitsAny(List<Table> tables, String ending) {
    return tables.stream().anyMatch(table -> table.hasPath(ending, false));
  }

  /** Whether a leaf reads plain files from a folder whose name says nothing. */
  public static boolean isNameless(SparkObject leaf) {
    return leaf.is("LogicalRelation")
        && !leaf.flag("isStreaming")
        && leaf.get("relation").is("HadoopFsRelation")
        && Format.of(leaf.get("relation")).isEmpty()
        && of(leaf)
            .filter(table -> table.identifier().isEmpty())
            .filter(table -> TEMPORARY.matcher(Table.steady(table.fullName())).matches())
            .isPresent();
  }

  /** The files and folders that a relation on files reads. */
  public static List<String> rootsOf(SparkObject leaf) {
    return (leaf.is("LogicalRelation")
            ? leaf.get("relation").get("location")
            : leaf.get("table").get("fileIndex"))
        .strings("rootPaths");
  }

  /** The glob that they were found by. */
  public static Optional<String> globOf(SparkObject leaf) {
    return globAmong(
        leaf.is("LogicalRelation")
            ? leaf
                .get("relation")
                .get("options")
                .find("get", "path")
                .map(SparkObject::toString)
                .stream()
                .toList()
            : leaf.get("table").strings("paths"));
  }

  private static Optional<String> globAmong(List<String> paths) {
    return paths.stream().filter(GLOB.asPredicate()).findFirst();
  }

  /** A glob stands for its folder, however few files of the fixture it matches. */
  private static Table matchedBy(Optional<String> glob, List<String> roots) {
    List<String> parts = List.of(glob.map(Table::plainPath).orElse("").split("/", -1));
    long open =
        IntStream.iterate(
                parts.size() - 1, i -> i > 0 && GLOB.matcher(parts.get(i)).find(), i -> i - 1)
            .count();
    if (open == 0) {
      return at(roots);
    }
    Table folder =
        at(roots.stream().map(root -> root.replaceFirst("(/[^/]+){" + open + "}/?$", "")).toList());
    return new Table(
        folder.name(),
        List.of(),
        Stream.concat(folder.paths().stream(), at(roots).paths().stream()).distinct().toList());
  }

  /** A V2 table that is known by its own name: a catalog name or a path. */
  public static Table ofConnector(SparkObject table) {
    if (table.is("FileTable")) {
      return matchedBy(
          globAmong(table.strings("paths")), table.get("fileIndex").strings("rootPaths"));
    }
    return ofFormat(table).orElseGet(() -> ofNameOrPath(table.string("name")));
  }

  public static Table ofNameOrPath(String name) {
    return name.contains("/")
        ? at(List.of(name))
        : named(List.of(name.split("\\.", -1)), List.of());
  }

  public static Table ofIdentifier(SparkObject catalog, SparkObject identifier) {
    String name = identifier.string("name");
    if (name.contains("/")) {
      return at(List.of(name));
    }
    List<String> parts = new ArrayList<>(List.of(catalog.string("name")));
    parts.addAll(identifier.strings("namespace"));
    parts.add(name);
    return named(parts, List.of());
  }

  private static Optional<Table> ofV1(SparkObject leaf) {
    Optional<SparkObject> entry =
        leaf.find("catalogTable")
            .filter(table -> table.get("properties").find("get", UNNAMED).isEmpty());
    if (entry.isPresent()) {
      return entry.map(Tables::ofCatalog);
    }
    SparkObject relation = leaf.get("relation");
    Optional<Table> known =
        StandIn.roleOf(relation).map(StandIn.Role::table).or(() -> ofFormat(relation));
    if (known.isPresent()) {
      return known;
    }
    if (relation.is("HadoopFsRelation")) {
      // A file stream reads each batch's new files by name, and records their folder here.
      Optional<SparkObject> folder =
          leaf.flag("isStreaming") || relation.get("options").find("get", OF_STREAM).isPresent()
              ? relation.get("options").find("get", "basePath")
              : Optional.empty();
      Table table =
          folder
              .map(path -> at(List.of(path.toString())))
              .orElseGet(() -> matchedBy(globOf(leaf), rootsOf(leaf)));
      return Optional.of(
          relation
              .get("options")
              .find("get", CALLED)
              .map(name -> new Table(name.toString(), List.of(), table.paths()))
              .orElse(table));
    }

    return relation.is("SizedRows")
        ? Optional.empty()
        : Optional.of(new Table(relation.type(), List.of(), List.of()));
  }

  private static Table ofV2(SparkObject relation) {
    Optional<SparkObject> catalog = relation.find("catalog");
    Optional<SparkObject> identifier = relation.find("identifier");
    return catalog.isPresent() && identifier.isPresent()
        ? ofIdentifier(catalog.get(), identifier.get())
        : ofConnector(relation.get("table"));
  }

  private static String path(SparkObject uri) {
    return Table.plainPath(new org.apache.hadoop.fs.Path(uri.as(URI.class)).toString());
  }

  private static String commonFolder(String one, String other) {
    String folder = one;
    while (folder.contains("/") && !(other + "/").startsWith(folder + "/")) {
      folder = folder.substring(0, folder.lastIndexOf('/'));
    }
    return folder;
  }
}
