package io.github.planassert.internal.spark.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Copies and compares trees of files. Links are followed, so a copy holds none. */
final class FileTrees {
  private static final long MOST_BYTES = 1L << 30;
  private static final int MOST_FILES = 100_000;

  private FileTrees() {}

  /** Copies a file or folder if it exists, less the parts to skip. */
  static void copy(Path source, Path target, Predicate<Path> skip) {
    try {
      for (Map.Entry<Path, BasicFileAttributes> entry : walk(source, skip).entrySet()) {
        Path copy = target.resolve(source.relativize(entry.getKey()));
        if (entry.getValue().isDirectory()) {
          Files.createDirectories(copy);
        } else {
          Files.createDirectories(requireNonNull(copy.getParent()));
          // Delta finds a version by the times of its log files.
          Files.copy(
              entry.getKey(),
              copy,
              StandardCopyOption.COPY_ATTRIBUTES,
              StandardCopyOption.REPLACE_EXISTING);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot copy the fixture " + source + ": " + e, e);
    }
  }

  /** What is the same for a folder and an untouched copy of it. */
  static Set<String> listing(Path root) {
    Set<String> listing = new HashSet<>();
    walk(root, unused -> false)
        .forEach(
            (file, facts) ->
                listing.add(
                    root.relativize(file)
                        + (facts.isDirectory()
                            ? ""
                            : " " + facts.size() + " " + facts.lastModifiedTime().toMillis())));
    return listing;
  }

  /** Leaves out what Spark could not read either: dangling links, loops, pipes and devices. */
  private static Map<Path, BasicFileAttributes> walk(Path root, Predicate<Path> skip) {
    Map<Path, BasicFileAttributes> found = new LinkedHashMap<>();
    FileVisitor<Path> collect =
        new SimpleFileVisitor<>() {
          private long bytes;

          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes facts) {
            if (skip.test(folder) || Scratch.isRoot(folder)) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            found.put(folder, facts);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
            if (facts.isRegularFile() && !skip.test(file)) {
              found.put(file, facts);
              bytes += facts.size();
            }
            if (bytes > MOST_BYTES || found.size() > MOST_FILES) {
              throw new IllegalArgumentException(
                  "Each test gets its own copy of its tables, and "
                      + root
                      + " is larger than the limit of 1 GiB or 100,000 files. Use a small fixture with @TableSize, or read the folder by path.");
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            if (failure instanceof FileSystemLoopException
                || failure instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw failure;
          }
        };
    try {
      Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, collect);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list the fixture " + root + ": " + e, e);
    }
    return found;
  }
}
