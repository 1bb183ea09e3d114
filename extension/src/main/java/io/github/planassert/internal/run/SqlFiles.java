package io.github.planassert.internal.run;

import io.github.planassert.SqlFileTest;
import io.github.planassert.internal.text.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Finds the files of a {@link SqlFileTest}. */
public final class SqlFiles {
  /** The ending of such a file. */
  public static final String ENDING = ".sql";

  private SqlFiles() {}

  /** The folder's SQL files, by their relative paths without the ending. */
  public static Map<String, Path> of(SqlFileTest annotation, Class<?> testClass) {
    Path folder = Locations.find(annotation.value(), testClass);
    Map<String, Path> files = new TreeMap<>();
    TextFiles.list(folder, ENDING)
        .forEach(
            (name, file) -> files.put(name.substring(0, name.length() - ENDING.length()), file));
    if (files.isEmpty() || !Files.isDirectory(folder)) {
      throw new IllegalArgumentException(
          "@SqlFileTest(\""
              + annotation.value()
              + "\") would test nothing: "
              + folder
              + " is no folder with "
              + ENDING
              + " files. Add a query, or name another folder.");
    }
    return files;
  }
}
