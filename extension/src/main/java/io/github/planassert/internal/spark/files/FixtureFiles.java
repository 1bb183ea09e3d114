package io.github.planassert.internal.spark.files;

import static java.util.Objects.requireNonNull;

import io.github.planassert.plan.Table;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * One session's folder, with its own copy of every file that its tables use. Originals are only
 * read.
 */
public final class FixtureFiles {
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

  private final @Nullable FixtureFiles parent;
  private final Path folder = Scratch.newFolder("session");

  /** The outside files and folders that have a copy here, with what each held at that time. */
  private final Map<Path, Set<String>> originals = new LinkedHashMap<>();

  public FixtureFiles(@Nullable FixtureFiles parent) {
    this.parent = parent;
  }

  public Path folder() {
    return folder;
  }

  public synchronized boolean hasOriginals() {
    return !originals.isEmpty();
  }

  /** Starts with all that the parent has. */
  public synchronized void inherit() {
    if (parent == null) {
      return;
    }
    FileTrees.copy(parent.folder, folder, unused -> false);
    originals.putAll(parent.originals);
    // A script may name a folder that @BeforeAll fills only afterwards.
    parent.originals.forEach(
        (original, held) -> {
          if (!FileTrees.listing(original).equals(held)
              && FileTrees.listing(placeOf(original)).equals(held)) {
            Scratch.delete(placeOf(original));
            originals.keySet().removeIf(known -> known.startsWith(original));
            take(original);
          }
        });
  }

  /**
   * Where this session has its copy of a location, which may be a glob. One that is not local
   * stays.
   */
  public URI copy(URI location) {
    if (!isLocal(location)) {
      return location;
    }
    String path = new File(location.getPath()).toURI().normalize().getPath();
    Matcher glob = GLOB.matcher(path);
    if (glob.find() && !new File(path).exists()) {
      matches(path).forEach(this::copy);
      // Only the part before the pattern is a path on every system.
      int end = path.lastIndexOf('/', glob.start());
      if (path.substring(end).contains("..")) {
        throw new IllegalArgumentException(
            "The pattern " + path + " leads out of its folder. Write it without \"..\".");
      }
      return uriOf(placeOf(new File(path.substring(0, end + 1)).toPath()), path.substring(end));
    }
    return uriOf(copy(new File(path).toPath()), "");
  }

  /** Like {@link #copy(URI)}, for a file or folder. */
  public synchronized Path copy(Path path) {
    Path source = path.toAbsolutePath().normalize();
    if (ownerOf(source).isEmpty() && !isCopied(source)) {
      take(source);
    }
    return placeOf(source);
  }

  /** Where a path stands in this session's folder, whether or not it has been copied. */
  public Path placeOf(Path path) {
    Path source = path.toAbsolutePath().normalize();
    // An outside folder keeps its whole path, so that tests can name it by any ending.
    return ownerOf(source)
        .map(owner -> folder.resolve(owner.relativize(source)))
        .orElseGet(
            () ->
                folder
                    .resolve(Table.COPIES)
                    .resolve(requireNonNull(source.getRoot()).relativize(source)));
  }

  /** Whether the location is in planassert's own folder, and so no original. */
  public static boolean isOwn(URI location) {
    return isLocal(location) && Scratch.holds(location.getPath());
  }

  public static boolean isLocal(URI location) {
    return location.getScheme() == null || location.getScheme().equalsIgnoreCase("file");
  }

  private void take(Path source) {
    // What already has a copy may have been changed there since.
    FileTrees.copy(source, placeOf(source), originals::containsKey);
    originals.put(source, FileTrees.listing(placeOf(source)));
  }

  private boolean isCopied(Path source) {
    return Stream.iterate(source, Objects::nonNull, Path::getParent)
        .anyMatch(originals::containsKey);
  }

  private Optional<Path> ownerOf(Path path) {
    return Stream.iterate(this, Objects::nonNull, files -> files.parent)
        .map(files -> files.folder)
        .filter(path::startsWith)
        .findFirst();
  }

  private static List<Path> matches(String glob) {
    try (RawLocalFileSystem local = new RawLocalFileSystem()) {
      local.initialize(URI.create("file:///"), new Configuration(false));
      return Stream.ofNullable(local.globStatus(new org.apache.hadoop.fs.Path("file", null, glob)))
          .flatMap(Arrays::stream)
          .map(match -> local.pathToFile(match.getPath()).toPath())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list the fixture " + glob + ": " + e, e);
    }
  }

  private static URI uriOf(Path path, String ending) {
    String start = path.toFile().toURI().getPath().replaceFirst("/$", "");
    return new org.apache.hadoop.fs.Path("file", null, start + ending).toUri();
  }
}
