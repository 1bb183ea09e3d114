package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.OwnExtensions;
import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import io.github.planassert.internal.spark.files.CatalogContents;
import io.github.planassert.internal.spark.files.FixtureFiles;
import io.github.planassert.internal.spark.files.Scratch;
import io.github.planassert.internal.spark.formats.ConfinedFileSystem;
import io.github.planassert.internal.spark.formats.HiveMetastore;
import io.github.planassert.internal.spark.formats.HiveSettings;
import io.github.planassert.internal.spark.formats.IcebergCatalogs;
import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import io.github.planassert.internal.spark.sizes.SizeRules;
import io.github.planassert.internal.spark.snapshot.Snapshot;
import io.github.planassert.internal.spark.snapshot.SnapshotTables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** A session with a catalog, cache and warehouse of its own, which starts as a copy of another. */
final class IsolatedSession {
  private final SparkSession session;
  private final FixtureFiles files;
  private final Leftovers leftovers;
  private final Withholding withholding;
  private final SnapshotTables snapshotTables;
  private @Nullable HiveMetastore hive;

  /**
   * Opens a session.
   *
   * @param settings all that annotations state for it
   * @param overrides those of them that the parent does not have yet
   */
  IsolatedSession(
      SparkContext context,
      @Nullable IsolatedSession parent,
      Map<String, String> settings,
      Map<String, String> overrides,
      Withholding withholding,
      DeclaredSizes sizes,
      List<Snapshot> snapshots) {
    this.withholding = withholding;
    snapshotTables = new SnapshotTables(snapshots, parent == null ? null : parent.snapshotTables);
    files = new FixtureFiles(parent == null ? null : parent.files);
    leftovers = new Leftovers(context);
    String warehouse =
        new org.apache.hadoop.fs.Path(files.folder().resolve("warehouse").toUri()).toString();
    Map<String, String> places = new HashMap<>(Map.of(SparkSettings.WAREHOUSE, warehouse));
    if (SparkSettings.usesHive(context)) {
      places.putAll(HiveSettings.of(context, warehouse));
    }
    files.inherit();
    // All that newSession() hands on, over the settings of the context.
    Map<String, String> options = Sessions.settings(context.getConf());
    options.keySet().removeIf(key -> !key.startsWith(Sessions.CATALOGS));
    options.putAll(settings);
    options = confined(options, context);
    options.putAll(places);
    ClassPreloader.loadFormats(options.values());
    SizeRules sizeRules = new SizeRules(sizes);
    SparkSessionExtensions extensions = extensions(context, settings, sizeRules);
    snapshotTables.injectInto(extensions);
    withholding.injectInto(extensions);
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                context,
                Scala.option(snapshotTables.sharedState(context, options).orElse(null)),
                Scala.option(parent == null ? null : Sessions.state(parent.session)),
                extensions,
                Scala.map(options)));
    if (SparkVersion.isAtLeast(4, 0)) {
      arguments.add(Scala.map(Map.of()));
    }
    session =
        SparkObject.create(SparkObject.classic("SparkSession"), arguments.toArray())
            .as(SparkSession.class);

    try {
      // Made now, so that it takes this warehouse. A session with a parent ignores its options.
      Sessions.sharedState(session);
      overrides.forEach(Sessions.conf(session)::setConfString);
      places.forEach(Sessions.conf(session)::setConfString);
      sizeRules.addLastRuleTo(session);
      confine();
      withholding.begin(session);
      hive = SparkSettings.usesHive(context) ? HiveMetastore.begin(session) : null;
      if (parent != null) {
        new Fixtures(files, session).copyFrom(parent.session, parent.tables());
      }
      snapshotTables.serve(session);
    } catch (Throwable failure) {
      close();
      throw failure;
    }
  }

  SparkSession session() {
    return session;
  }

  /** Runs a script, on this session's copy of each location that it names. */
  void setUp(SqlScript script) {
    Sessions.active(
        session,
        () ->
            script.run(
                session,
                sql -> {
                  Dataset<Row> result =
                      session.sql(ScriptLocations.confine(sql, session, files::copy));
                  // The statement may have been a SET.
                  confine();
                  return result;
                }));
  }

  private void confine() {
    Map<String, String> before = Sessions.settings(session);
    Map<String, String> after = confined(before, session.sparkContext());
    SQLConf conf = Sessions.conf(session);
    before.keySet().stream().filter(key -> !after.containsKey(key)).forEach(conf::unsetConf);
    after.entrySet().removeAll(before.entrySet());
    after.forEach(conf::setConfString);
  }

  private Map<String, String> confined(Map<String, String> settings, SparkContext context) {
    Map<String, String> confined = IcebergCatalogs.confined(settings, files, context.isLocal());
    confined.putAll(OwnFolders.in(files.folder(), settings));
    return confined;
  }

  /** Empty if the catalog has never been used. */
  private Optional<CatalogContents> tables() {
    return hive != null
        ? Optional.of(hive.contents())
        : Sessions.sharedState(session).field("externalCatalog").map(CatalogContents::of);
  }

  /** Ends everything that would keep the session alive, or that a later test could see. */
  void close() {
    EndedSessions.add(session);
    withholding.end();
    ActiveSession.forget(session);
    try {
      if (!session.sparkContext().isStopped()) {
        SparkObject shared = Sessions.sharedState(session);
        shared.get("activeStreamingQueries").list("values").forEach(stream -> stream.run("stop"));
        shared.get("cacheManager").run("clearCache");
        SparkObject state = Sessions.state(session);
        Stream.of(
                shared.get("statusStore").find("listener"),
                state.get("listenerManager").probe("listenerBus"),
                state
                    .field("streamingQueryManager")
                    .flatMap(streams -> streams.field("listenerBus")))
            .flatMap(Optional::stream)
            .forEach(
                listener ->
                    SparkObject.of(session.sparkContext()).run("removeSparkListener", listener));
      }
      leftovers.end();
    } finally {
      if (hive != null) {
        hive.end();
      }
      ConfinedFileSystem.close(files);
      Scratch.delete(files.folder());
    }
  }

  /** Each session has extensions of its own, through which it and its clones get its sizes. */
  @SuppressWarnings("unchecked")
  private static SparkSessionExtensions extensions(
      SparkContext context, Map<String, String> settings, SizeRules sizeRules) {
    SparkSessionExtensions extensions = new OwnExtensions();
    sizeRules.injectInto(extensions);

    ServiceLoader.load(SparkSessionExtensionsProvider.class)
        .forEach(provider -> provider.apply(extensions));
    String names =
        settings.getOrDefault(
            SparkSettings.EXTENSIONS, context.getConf().get(SparkSettings.EXTENSIONS, ""));
    for (String name :
        Arrays.stream(names.split(","))
            .map(String::strip)
            .filter(part -> !part.isEmpty())
            .toList()) {
      try {
        Class.forName(name, true, Thread.currentThread().getContextClassLoader())
            .asSubclass(scala.Function1.class)
            .getConstructor()
            .newInstance()
            .apply(extensions);
      } catch (ReflectiveOperationException | ClassCastException e) {
        // Spark would only log this, and plan without the extension.
        throw new IllegalArgumentException(
            SparkSettings.EXTENSIONS
                + " names "
                + name
                + ", which cannot be loaded as an extension ("
                + e
                + "). Correct the name, or add its library to the test class path.",
            e);
      }
    }
    return extensions;
  }
}
