package io.github.planassert.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Looks at a folder that stands for a user's files. */
public final class UsersFolder {
  private UsersFolder() {}

  /** Every entry with its bytes and its time, so that a change shows even if it was undone. */
  public static Map<String, String> contents(Path folder) {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path entry : tree.toList()) {
        contents.put(
            folder.relativize(entry).toString(),
            Files.getLastModifiedTime(entry, LinkOption.NOFOLLOW_LINKS)
                + " "
                + (Files.isRegularFile(entry)
                    ? UUID.nameUUIDFromBytes(Files.readAllBytes(entry))
                    : ""));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return contents;
  }
}
