package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.files.TestFileSystem;
import io.github.planassert.internal.spark.formats.HiveSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;

/** The settings of a context for tests. A test's own settings override each. */
final class LeanSettings {
  /**
   * None of these reaches the planner, or changes the shuffle sizes that adaptive execution sees.
   */
  private static final Map<String, String> LEAN =
      Map.ofEntries(
          Map.entry("spark.ui.enabled", "false"),
          Map.entry("spark.ui.showConsoleProgress", "false"),
          Map.entry("spark.sql.ui.explainMode", "simple"),
          Map.entry("spark.sql.artifact.isolation.enabled", "false"),
          Map.entry("spark.shuffle.sort.bypassMergeThreshold", "1"),
          Map.entry("spark.shuffle.checksum.enabled", "false"),
          Map.entry("spark.shuffle.mapOutput.dispatcher.numThreads", "2"),
          Map.entry("spark.broadcast.compress", "false"),
          Map.entry("spark.broadcast.blockSize", "64k"),
          Map.entry("spark.buffer.pageSize", "1m"));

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

  private LeanSettings() {}

  /** For a context that keeps its files in the folder. */
  static SparkConf around(Map<String, String> settings, Path folder) {
    SparkConf conf =
        new SparkConf()
            .setIfMissing("spark.app.name", "planassert")
            .setIfMissing("spark.local.dir", folder.resolve("local").toString());
    // For sessions that others build on this context.
    conf.set(SparkSettings.WAREHOUSE, folder.resolve("warehouse").toString());
    settings.forEach(conf::set);
    OwnFolders.in(folder, settings).forEach(conf::set);
    HiveSettings.confine(conf);
    // Spark would end the JVM over a stack overflow in one task.
    conf.setIfMissing("spark.executor.killOnFatalError.depth", "0");
    LEAN.forEach(conf::setIfMissing);
    SessionDefaults.SETTINGS.forEach(conf::setIfMissing);
    HISTORIES.forEach(history -> conf.setIfMissing(history, "100"));
    POOLS.forEach(pool -> conf.setIfMissing("spark.sql." + pool + ".maxThreadThreshold", "32"));
    boolean local = conf.get("spark.master").matches("local(\\[.*)?");
    if (local || conf.get("spark.master").matches("spark://(localhost|127\\.0\\.0\\.1):.*")) {
      conf.setIfMissing("spark.driver.host", "127.0.0.1")
          .setIfMissing("spark.driver.bindAddress", "127.0.0.1");
    }
    // Other executors do not have this jar.
    if (local) {
      conf.set(
          "spark.plugins", SharedCodegen.class.getName() + "," + conf.get("spark.plugins", ""));
      TestFileSystem.settings()
          .forEach((key, name) -> conf.setIfMissing("spark.hadoop." + key, name));
    }
    return conf;
  }
}
