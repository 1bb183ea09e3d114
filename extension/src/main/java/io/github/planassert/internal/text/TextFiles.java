package io.github.planassert.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Reads and writes the text files that users keep. */
public final class TextFiles {
  private static final int MOST_MEGABYTES = 32;

  /** The size past which a file is refused. */
  public static final int MOST_BYTES = MOST_MEGABYTES << 20;

  private static final int MOST_LINKS = 40;

  private TextFiles() {}

  /** UTF-8 text with line feeds and no byte-order mark, however the file was saved. */
  public static String read(Path file) {
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw new IllegalArgumentException(
            file + " is larger than the limit of " + MOST_MEGABYTES + " MiB.");
      }
      String text = Files.readString(file);
      if (text.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      return text.substring(text.startsWith("\uFEFF") ? 1 : 0)
          .replace("\r\n", "\n")
          .replace('\r', '\n');
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not UTF-8 text. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file + ": " + e, e);
    }
  }

  /**
   * Replaces the file in one step, so that a killed run leaves either version whole. A link stays,
   * and the file that it points at is replaced.
   */
  public static void write(Path path, String text) {
    try {
      Path file = behindLinks(path);
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        throw new IllegalArgumentException(path + " is a folder or a device. Name a file.");
      }
      Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      try {
        Files.write(draft, text.getBytes(UTF_8));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + path + ": " + e, e);
    }
  }

  public static void delete(Path file) {
    try {
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete " + file + ": " + e, e);
    }
  }

  /** A file by its relative path, named in UTF-8 even where the JVM's locale allows only ASCII. */
  public static Path in(Path folder, String relativePath) {
    String encoded = URLEncoder.encode(relativePath, UTF_8).replace("+", "%20").replace("%2F", "/");
    return Path.of(URI.create(folder.toUri().toString().replaceFirst("/?$", "/") + encoded));
  }

  private static Path behindLinks(Path path) throws IOException {
    Path file = path;
    for (int links = 0; Files.isSymbolicLink(file); links++) {
      if (links == MOST_LINKS) {
        throw new FileSystemLoopException(path.toString());
      }
      file = file.resolveSibling(Files.readSymbolicLink(file));
    }
    return file;
  }

  /** The files with this ending in a folder and below, by their sorted relative paths. */
  public static SortedMap<String, Path> list(Path folder, String ending) {
    SortedMap<String, Path> found = new TreeMap<>();
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.walk(folder, java.nio.file.FileVisitOption.FOLLOW_LINKS)) {
        files
            .filter(
                file ->
                    file.toString().toLowerCase(Locale.ROOT).endsWith(ending)
                        && Files.isRegularFile(file))
            .forEach(file -> found.put(relativePath(folder, file), file));
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot list " + folder + ": " + e, e);
      }
    }
    return found;
  }

  /** Through the URI, which keeps a name's bytes in any locale. */
  private static String relativePath(Path folder, Path file) {
    return folder.getFileSystem().equals(FileSystems.getDefault())
        ? folder.toUri().relativize(file.toUri()).getPath()
        : folder.relativize(file).toString();
  }
}
