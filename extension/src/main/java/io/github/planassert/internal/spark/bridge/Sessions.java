package io.github.planassert.internal.spark.bridge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Access to a classic session's internals, and to the queries planned in it. */
public final class Sessions {
  /** The start of each setting of a catalog. */
  public static final String CATALOGS = "spark.sql.catalog.";

  private Sessions() {}

  /** Refuses a Spark Connect session or Dataset, whose plans live on the server. */
  public static void requireClassic(Object sessionOrDataset) {
    SparkObject object = SparkObject.of(sessionOrDataset);
    // The Connect client of Spark 3.5 reuses the classic class names.
    if (sessionOrDataset.getClass().getName().contains(".connect.")
        || !(object.has("sessionState") || object.has("logicalPlan"))) {
      throw new IllegalArgumentException(
          "This "
              + object.type()
              + " belongs to Spark Connect, whose plans stay on the server. Build the query on a classic session, such as the one that @SparkLocal provides.");
    }
  }

  public static SparkObject state(SparkSession session) {
    return SparkObject.of(session).get("sessionState");
  }

  public static SparkObject sharedState(SparkSession session) {
    return SparkObject.of(session).get("sharedState");
  }

  /** Whether they are one session, or come from one through {@code newSession()} or a clone. */
  public static boolean shareState(SparkSession one, SparkSession other) {
    return sharedState(one).value() == sharedState(other).value();
  }

  public static SQLConf conf(SparkSession session) {
    return state(session).get("conf").as(SQLConf.class);
  }

  /** The settings that have been set, by name. */
  public static Map<String, String> settings(SparkSession session) {
    return toMap(SparkObject.of(conf(session)).get("getAllConfs"));
  }

  public static Map<String, String> settings(SparkConf conf) {
    return toMap(SparkObject.of(conf).get("getAll"));
  }

  /** A Scala map or an array of pairs, with its values as text. */
  public static Map<String, String> toMap(SparkObject pairs) {
    Map<String, String> map = new HashMap<>();
    pairs.entries().forEach((key, value) -> map.put(key, value.toString()));
    return map;
  }

  public static List<SparkObject> caches(SparkSession session) {
    return sharedState(session).get("cacheManager").list("cachedData");
  }

  public static boolean isFilled(SparkObject cacheBuilder) {
    return cacheBuilder.flag("isCachedColumnBuffersLoaded");
  }

  /** The id that the JVM's next SQL execution will get. */
  public static long nextExecutionId() {
    return SparkObject.module("execution.SQLExecution").get("_nextExecutionId").number("get");
  }

  public static SparkObject execution(Dataset<?> dataset) {
    return SparkObject.of(dataset).get("queryExecution");
  }

  public static SparkSession sessionOf(SparkObject execution) {
    return execution.get("sparkSession").as(SparkSession.class);
  }

  /** A query execution that no Dataset shares. A command in it is planned, never run. */
  public static SparkObject plan(SparkSession session, SparkObject logicalPlan) {
    return state(session)
        .get(
            "executePlan",
            logicalPlan,
            SparkObject.module("execution.CommandExecutionMode").get("SKIP"));
  }

  /** Like {@link #plan}, as if nothing were cached. */
  public static SparkObject planWithoutCaches(SparkSession session, SparkObject logicalPlan) {
    SparkObject execution = plan(session, logicalPlan);
    if (SparkVersion.isAtLeast(4, 0)) {
      execution.setField("lazyWithCachedData", execution.field("lazyNormalized").orElseThrow());
    } else {
      // A lazy value would overwrite its field when first asked for.
      execution.run("withCachedData");
      execution.setField("withCachedData", execution.get("normalized"));
    }
    return execution;
  }

  /** Runs planning code with one setting changed, on this thread only. */
  public static <T> T withSetting(
      SparkSession session, String key, String value, Supplier<T> work) {
    SQLConf changed = conf(session).clone();
    changed.setConfString(key, value);
    return withConf(changed, work);
  }

  /** Runs planning code under these settings, on this thread only. */
  public static <T> T withConf(SQLConf changed, Supplier<T> work) {
    List<T> result = new ArrayList<>();
    SparkObject.module("internal.SQLConf")
        .run("withExistingConf", changed, Scala.block(() -> result.add(work.get())));
    return result.get(0);
  }

  /** Runs the work with the session active, which is where Catalyst looks for its settings. */
  public static <T> T active(SparkSession session, Supplier<T> work) {
    List<T> result = new ArrayList<>();
    SparkObject.of(session).run("withActive", Scala.block(() -> result.add(work.get())));
    return result.get(0);
  }

  public static Optional<SparkContext> activeContext() {
    return SparkObject.module("org.apache.spark.SparkContext")
        .find("getActive")
        .map(context -> context.as(SparkContext.class));
  }

  /** This thread's session. */
  public static Optional<SparkSession> activeSession() {
    return lookUp("getActiveSession");
  }

  public static Optional<SparkSession> defaultSession() {
    return lookUp("getDefaultSession");
  }

  private static Optional<SparkSession> lookUp(String getter) {
    return SparkObject.module(SparkObject.classic("SparkSession"))
        .find(getter)
        .map(session -> session.as(SparkSession.class));
  }

  /** The stack that made the context, as Spark prints one. Scala gives the field a longer name. */
  public static String creationSiteOf(SparkContext context) {
    return SparkObject.of(context)
        .field("org$apache$spark$SparkContext$$creationSite")
        .orElseThrow()
        .string("longForm");
  }
}
