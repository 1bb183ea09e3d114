package io.github.planassert.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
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

  private TextFiles() {}

  /** UTF-8 text with line feeds and no byte-order mark, however the file was saved. */
  public static String read(Path file) {
    try {
      if (Files.size(file) > MOST_MEGABYTES << 20) {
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

  /** Replaces the file in one step, so that a killed run leaves either version whole. */
  public static void write(Path file, String text) {
    Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      try {
        Files.write(draft, text.getBytes(UTF_8));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file + ": " + e, e);
    }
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
            .forEach(
                file -> found.put(folder.relativize(file).toString().replace('\\', '/'), file));
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot list " + folder + ": " + e, e);
      }
    }
    return found;
  }
}
