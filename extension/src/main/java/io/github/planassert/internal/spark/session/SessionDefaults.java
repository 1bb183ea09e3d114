package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.OwnExtensions;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.files.TestFileSystem;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.local.LocalFs;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Speeds up a session that a suite makes itself, in ways that cannot change a result. Spark calls
 * this once the context has all of the suite's own settings, so each of those wins.
 */
public final class SessionDefaults extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
    implements SparkSessionExtensionsProvider {
  /** Delta reads a table's log in 50 tasks, and lists its files in 10,000, however few they are. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "spark.databricks.delta.snapshotPartitions", "1",
          "spark.sql.sources.parallelPartitionDiscovery.parallelism", "8");

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (Startup.speedsUpOwnSessions() && !(extensions instanceof OwnExtensions)) {
      Sessions.activeContext().filter(SparkContext::isLocal).ifPresent(SessionDefaults::applyTo);
    }
    return BoxedUnit.UNIT;
  }

  private static void applyTo(SparkContext context) {
    ClassPreloader.loadSpark(true);
    ClassPreloader.loadFormats(Sessions.settings(context.conf()).values());
    SETTINGS.forEach(context.conf()::setIfMissing);
    // A Hive client with jars of its own cannot see our classes.
    if (!context.conf().contains("spark.sql.hive.metastore.jars")
        && hasHadoopsOwnFileSystem(context.hadoopConfiguration())) {
      TestFileSystem.settings().forEach(context.hadoopConfiguration()::set);
    }
  }

  /** Hive's jars bring another, which renames differently. */
  private static boolean hasHadoopsOwnFileSystem(Configuration conf) {
    try {
      return conf.get(TestFileSystem.KEY) == null
          && LocalFs.class.getName().equals(conf.get(TestFileSystem.CONTEXT_KEY))
          && FileSystem.getFileSystemClass("file", conf) == LocalFileSystem.class;
    } catch (IOException none) {
      return false;
    }
  }
}
