package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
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
    if (location.getScheme() != null && !location.getScheme().equals("file")) {
      return location;
    }
    Path source = new File(location.getPath()).toPath().toAbsolutePath().normalize();
    boolean inherited = parentFolder != null && source.startsWith(parentFolder);
    // An outside folder keeps its whole path, so that tests can name it by any suffix.
    Path target =
        inherited
            ? folder.resolve(requireNonNull(parentFolder).relativize(source))
            : folder
                .resolve("external")
                .resolve(requireNonNull(source.getRoot()).relativize(source));
    if (Files.exists(source) && copied.stream().noneMatch(source::startsWith)) {
      copyTree(source, target);
      copied.add(source);
    }

    return URI.create(target.toFile().toURI().toString().replaceFirst("/$", ""));
  }

  private void copyTree(Path source, Path target) {
    try (Stream<Path> tree = Files.walk(source, java.nio.file.FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files = tree.filter(file -> !file.startsWith(folder)).toList();
      if (files.stream().mapToLong(file -> file.toFile().length()).sum() > MOST_BYTES) {
        throw new IllegalArgumentException(
            "Each test gets its own copy of the class's tables, and "
                + source
                + " is larger than the limit of 1 GiB. Use a small fixture with @TableSize, or read the folder by path.");
      }
      Files.createDirectories(requireNonNull(target.getParent()));
      for (Path file : files) {
        Path copy = target.resolve(source.relativize(file));
        if (Files.isDirectory(file)) {
          Files.createDirectories(copy);
        } else {
          // Delta finds a version by the times of its log files.
          Files.copy(
              file, copy, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot copy the fixture " + source + ": " + e, e);
    }
  }
}
