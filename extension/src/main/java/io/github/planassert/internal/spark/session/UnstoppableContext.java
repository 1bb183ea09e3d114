package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.Scala;
import io.github.planassert.internal.spark.SparkObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A context that survives the {@code stop()} or {@code close()} at the end of a job under test. */
final class UnstoppableContext extends SparkContext {
  /**
   * None of these reaches the planner, or changes the shuffle sizes that adaptive execution sees.
   */
  private static final Map<String, String> LEAN =
      Map.of(
          "spark.ui.enabled", "false",
          "spark.ui.showConsoleProgress", "false",
          "spark.sql.ui.explainMode", "simple",
          "spark.sql.artifact.isolation.enabled", "false",
          "spark.shuffle.sort.bypassMergeThreshold", "1",
          "spark.shuffle.checksum.enabled", "false",
          "spark.broadcast.compress", "false",
          "spark.buffer.pageSize", "1m");

  /** Nothing reads this history without a UI, and a long run would fill the heap with it. */
  private static final List<String> HISTORIES =
      List.of(
          "spark.ui.retainedJobs",
          "spark.ui.retainedStages",
          "spark.ui.retainedTasks",
          "spark.sql.ui.retainedExecutions");

  /** Each thread of these pools keeps alive the session that started it. */
  private static final List<String> POOLS =
      List.of("broadcastExchange", "shuffleExchange", "resultQueryStage");

  /** Just above the priority at which Spark stops its contexts and then deletes temporary files. */
  private static final int EXIT_PRIORITY = 51;

  private @Nullable Path folder;
  private @Nullable Object exitHook;

  private UnstoppableContext(SparkConf conf) {
    super(conf);
  }

  static UnstoppableContext start(Map<String, String> settings) {
    Path folder = Scratch.newFolder("context");
    SparkConf conf =
        new SparkConf()
            .setIfMissing("spark.app.name", "planassert")
            .setIfMissing("spark.local.dir", folder.resolve("local").toString());
    // For sessions that others build on this context.
    conf.set("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
    settings.forEach(conf::set);
    LEAN.forEach(conf::setIfMissing);
    HISTORIES.forEach(history -> conf.setIfMissing(history, "100"));
    POOLS.forEach(pool -> conf.setIfMissing("spark.sql." + pool + ".maxThreadThreshold", "32"));
    if (conf.get("spark.master").matches("local(\\[.*)?|spark://(localhost|127\\.0\\.0\\.1):.*")) {
      conf.setIfMissing("spark.driver.host", "127.0.0.1")
          .setIfMissing("spark.driver.bindAddress", "127.0.0.1");
    }
    // Other executors do not have this jar.
    if (conf.get("spark.master").matches("local(\\[.*)?")
        && folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      conf.setIfMissing("spark.hadoop.fs.file.impl", TestFileSystem.class.getName());
    }
    UnstoppableContext context = new UnstoppableContext(conf);
    context.folder = folder;
    context.exitHook =
        hooks()
            .get(
                "addShutdownHook",
                EXIT_PRIORITY,
                Scala.block(
                    () -> {
                      context.stopForReal();
                      return scala.runtime.BoxedUnit.UNIT;
                    }))
            .value();
    return context;
  }

  @Override
  public void stop() {
    stop(0);
  }

  @Override
  public void stop(int exitCode) {
    // Spark's constructor stops a context that failed to start, and that must take effect.
    if (exitHook == null) {
      super.stop(exitCode);
    } else if (Scope.current().map(Scope::isClosed).orElse(true)) {
      // A class without @SparkLocal is done with it. As after a real stop, its session is gone.
      SparkSession.clearDefaultSession();
      SparkSession.clearActiveSession();
    }
  }

  /** Spark asks this of an active session before it hands that out. */
  @Override
  public boolean isStopped() {
    PoolTasks.mayLookUpSession();
    return super.isStopped();
  }

  /** Spark asks for these on the thread that starts a query. */
  @Override
  public scala.collection.immutable.Set<String> getJobTags() {
    PoolTasks.mayStartQuery();
    return super.getJobTags();
  }

  void shutDown() {
    hooks().run("removeShutdownHook", requireNonNull(exitHook));
    stopForReal();
  }

  private void stopForReal() {
    super.stop(0);
    Scratch.delete(requireNonNull(folder));
  }

  private static SparkObject hooks() {
    return SparkObject.module("org.apache.spark.util.ShutdownHookManager");
  }
}
