package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.Sessions;
import io.github.planassert.internal.spark.SparkObject;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * One session's turn with the embedded Hive metastore. Hive keeps its connection in static fields,
 * so a JVM has one metastore and one warehouse. A session works on them in place, and at its end
 * they are put back as they were.
 */
final class HiveMetastore {
  private static final Deque<HiveMetastore> TURNS = new ArrayDeque<>();
  private static final Path HOME = Scratch.newFolder("hive");

  private final SparkObject catalog;
  private final CatalogContents before;
  private final Map<Path, Path> backups = new LinkedHashMap<>();

  private HiveMetastore(SparkSession session, Path folder) {
    catalog = Sessions.sharedState(session).get("externalCatalog");
    before = CatalogContents.of(catalog);
    Stream.concat(
            Stream.of(HOME.resolve("warehouse")),
            before
                .locations()
                .flatMap(location -> FixtureFiles.local(location).stream())
                .filter(path -> !path.startsWith(HOME)))
        .distinct()
        .forEach(
            path -> {
              Path backup = folder.resolve("backup-" + backups.size());
              FixtureFiles.copyTree(path, backup);
              backups.put(path, backup);
            });
  }

  /** Keeps everything that Hive and Derby write out of the working directory. */
  static Map<String, String> settings() {
    System.getProperties()
        .putIfAbsent("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
    return Map.of(
        SparkSettings.WAREHOUSE,
        HOME.resolve("warehouse").toUri().toString(),
        "javax.jdo.option.ConnectionURL",
        "jdbc:derby:memory:planassert;create=true",
        "hive.exec.scratchdir",
        HOME.resolve("scratch").toString(),
        "hive.exec.local.scratchdir",
        HOME.resolve("local").toString(),
        "hive.downloaded.resources.dir",
        HOME.resolve("resources").toString());
  }

  /** Begins a turn within that of the session's parent, if it has one. */
  static HiveMetastore begin(SparkSession session, Path folder, @Nullable HiveMetastore parent) {
    synchronized (TURNS) {
      if (TURNS.peek() != parent) {
        throw new IllegalStateException(
            "Another test is using the Hive catalog, of which a JVM has only one. Mark this class @Isolated, so that it does not run in parallel.");
      }
      TURNS.push(new HiveMetastore(session, folder));
      return TURNS.element();
    }
  }

  void end() {
    synchronized (TURNS) {
      TURNS.remove(this);
      CatalogContents.of(catalog).dropFrom(catalog);
      // A folder of the user's is touched only if the test changed it.
      backups.forEach(
          (path, backup) -> {
            if (!FixtureFiles.listing(path).equals(FixtureFiles.listing(backup))) {
              Scratch.delete(path);
              FixtureFiles.copyTree(backup, path);
            }
          });
      before.createIn(catalog, UnaryOperator.identity());
    }
  }
}
