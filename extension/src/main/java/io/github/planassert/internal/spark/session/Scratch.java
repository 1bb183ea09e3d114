package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.SparkObject;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The temporary folder that holds every warehouse and shuffle file, until the JVM exits. */
final class Scratch {
  private static final AtomicLong NEXT = new AtomicLong();
  private static @Nullable Path root;

  private Scratch() {}

  /** A path that nothing else uses. The folder itself is made by whoever first writes there. */
  static synchronized Path newFolder(String purpose) {
    if (root == null) {
      // Spark deletes it at exit, after the hook that stops the context.
      root =
          SparkObject.module("org.apache.spark.util.Utils")
              .get("createTempDir", System.getProperty("java.io.tmpdir"), "planassert")
              .as(File.class)
              .toPath();
    }
    return root.resolve(purpose + "-" + NEXT.incrementAndGet());
  }

  /** What cannot be deleted now, such as an open file on Windows, goes at exit. */
  static void delete(Path folder) {
    File[] entries = Files.isSymbolicLink(folder) ? null : folder.toFile().listFiles();
    Stream.ofNullable(entries).flatMap(Arrays::stream).forEach(entry -> delete(entry.toPath()));
    folder.toFile().delete();
  }
}
