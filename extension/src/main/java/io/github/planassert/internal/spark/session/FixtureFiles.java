package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies the files of a class's tables, since an insert, overwrite or drop would damage them. */
final class FixtureFiles {
  private static final long MOST_BYTES = 1L << 30;

  private final @Nullable Path parentFolder;
  private final Path folder;
  private final List<Path> copied = new ArrayList<>();

  FixtureFiles(@Nullable Path parentFolder, Path folder) {
    this.parentFolder = parentFolder;
    this.folder = folder;
  }

  /** Where this session has its copy of a location. One that is not local is not copied. */
  URI copy(URI location) {
    Path source = local(location).orElse(null);
    if (source == null) {
      return location;
    }
    // An outside folder keeps its whole path, so that tests can name it by any ending.
    Path target =
        parentFolder != null && source.startsWith(parentFolder)
            ? folder.resolve(parentFolder.relativize(source))
            : folder
                .resolve("external")
                .resolve(requireNonNull(source.getRoot()).relativize(source));
    if (copied.stream().noneMatch(source::startsWith)) {
      copyTree(source, target);
      copied.add(source);
    }
    return URI.create(target.toFile().toURI().toString().replaceFirst("/$", ""));
  }

  static Optional<Path> local(URI location) {
    boolean local = location.getScheme() == null || location.getScheme().equals("file");
    return local
        ? Optional.of(new File(location.getPath()).toPath().toAbsolutePath().normalize())
        : Optional.empty();
  }

  /** Copies a file or folder, if it exists. */
  static void copyTree(Path source, Path target) {
    List<Path> files = walk(source);
    if (files.stream().mapToLong(file -> file.toFile().length()).sum() > MOST_BYTES) {
      throw new IllegalArgumentException(
          "Each test gets its own copy of the class's tables, and "
              + source
              + " is larger than the limit of 1 GiB. Use a small fixture with @TableSize, or read the folder by path.");
    }
    try {
      for (Path file : files) {
        Path copy = target.resolve(source.relativize(file));
        if (Files.isDirectory(file)) {
          Files.createDirectories(copy);
        } else {
          Files.createDirectories(requireNonNull(copy.getParent()));
          // Delta finds a version by the times of its log files.
          Files.copy(
              file, copy, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot copy the fixture " + source + ": " + e, e);
    }
  }

  /** What is the same for a folder and an untouched copy of it. */
  static Set<String> listing(Path root) {
    return walk(root).stream()
        .map(
            file ->
                root.relativize(file)
                    + (Files.isDirectory(file)
                        ? ""
                        : " " + file.toFile().length() + " " + file.toFile().lastModified()))
        .collect(toSet());
  }

  private static List<Path> walk(Path root) {
    if (!Files.exists(root)) {
      return List.of();
    }
    try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      return tree.toList();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list the fixture " + root + ": " + e, e);
    }
  }
}
