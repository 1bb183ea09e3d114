package io.github.planassert.internal.spark.session;

import java.nio.file.Path;
import java.util.Map;

/** Gives a session an embedded Hive metastore that writes nothing to the working directory. */
final class HiveMetastore {
  private HiveMetastore() {}

  static Map<String, String> settings(Path folder) {
    System.getProperties()
        .putIfAbsent("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
    String scratch = folder.resolveSibling("hive").toString();
    return Map.of(
        "javax.jdo.option.ConnectionURL",
            "jdbc:derby:memory:" + folder.getFileName() + ";create=true",
        "hive.exec.scratchdir", scratch + "/scratch",
        "hive.exec.local.scratchdir", scratch + "/local",
        "hive.downloaded.resources.dir", scratch + "/resources");
  }
}
