package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.Scala;
import io.github.planassert.internal.spark.Sessions;
import io.github.planassert.internal.spark.SparkObject;
import io.github.planassert.internal.spark.SparkVersion;
import io.github.planassert.internal.spark.read.UnknownHints;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.SizeRules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.jspecify.annotations.Nullable;

/** A session with a catalog, cache and warehouse of its own, which starts as a copy of another. */
final class IsolatedSession {
  private final SparkSession session;
  private final Path folder;
  private final Fixtures fixtures;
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
      List<DeclaredSize> sizes) {
    folder = Scratch.newFolder("session");
    Map<String, String> places =
        SparkSettings.usesHive(context)
            ? HiveMetastore.settings()
            : Map.of(SparkSettings.WAREHOUSE, folder.resolve("warehouse").toUri().toString());
    Map<String, String> options = new HashMap<>(settings);
    options.putAll(places);
    SizeRules sizeRules = new SizeRules(sizes);
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                context,
                Scala.none(),
                Scala.option(parent == null ? null : Sessions.state(parent.session)),
                extensions(context, settings, sizeRules),
                Scala.map(options)));
    if (SparkVersion.isAtLeast(4, 0)) {
      arguments.add(Scala.map(Map.of()));
    }
    session =
        SparkObject.create(SparkObject.classic("SparkSession"), arguments.toArray())
            .as(SparkSession.class);
    fixtures = new Fixtures(parent == null ? null : parent.folder, folder, session);
    try {
      // Made now, so that it takes this warehouse. A session with a parent ignores its options.
      Sessions.sharedState(session);
      overrides.forEach(Sessions.conf(session)::setConfString);
      places.forEach(Sessions.conf(session)::setConfString);
      sizeRules.addLastRuleTo(session);
      hive =
          SparkSettings.usesHive(context)
              ? HiveMetastore.begin(session, folder, parent == null ? null : parent.hive)
              : null;
      fixtures.copyFrom(parent == null ? null : parent.session);
    } catch (Throwable failure) {
      close();
      throw failure;
    }
  }

  SparkSession session() {
    return session;
  }

  /** Ends everything that would keep the session alive, or that a later test could see. */
  void close() {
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
      if (hive != null) {
        hive.end();
      }
    } finally {
      fixtures.giveBack();
      Scratch.delete(folder);
    }
  }

  /** Each session has extensions of its own, through which it and its clones get its sizes. */
  @SuppressWarnings("unchecked")
  private static SparkSessionExtensions extensions(
      SparkContext context, Map<String, String> settings, SizeRules sizeRules) {
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    sizeRules.injectInto(extensions);
    extensions.injectPostHocResolutionRule(session -> new UnknownHints());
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
