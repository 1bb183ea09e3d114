package io.github.planassert.internal.spark.files;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The temporary folder that holds every warehouse and shuffle file, until the JVM exits. */
public final class Scratch {
  private static final AtomicLong NEXT = new AtomicLong();
  private static @Nullable Path root;

  private Scratch() {}

  /** A path that nothing else uses. The folder itself is made by whoever first writes there. */
  public static synchronized Path newFolder(String purpose) {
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

  /** Whether the path, as a table's paths are spelt, lies in this folder. */
  public static synchronized boolean holds(String path) {
    return root != null && path.contains("/" + root.getFileName() + "/");
  }

  static synchronized boolean isRoot(Path path) {
    return path.equals(root);
  }

  /**
   * Deletes a file or tree in this folder, and refuses any other. A link goes, and what it points
   * at stays. What cannot be deleted now, such as an open file on Windows, goes at exit.
   */
  public static void delete(Path path) {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    if (!isInside(path)) {
      throw new IllegalArgumentException(
          "planassert deletes only its own files, and " + path + " is not one.");
    }
    deleteTree(path);
  }

  private static synchronized boolean isInside(Path path) {
    try {
      Path parent = path.toAbsolutePath().getParent();
      return root != null
          && parent != null
          && !path.endsWith("..")
          && parent.toRealPath().startsWith(root.toRealPath());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot find " + path + ": " + e, e);
    }
  }

  private static void deleteTree(Path path) {
    File[] entries = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
    Stream.ofNullable(entries).flatMap(Arrays::stream).forEach(entry -> deleteTree(entry.toPath()));
    path.toFile().delete();
  }
}
