package io.github.planassert.internal.run;

import io.github.planassert.internal.spark.eventlog.EventLogs;
import io.github.planassert.internal.spark.snapshot.Progress;
import io.github.planassert.internal.spark.snapshot.SnapshotExport;
import io.github.planassert.internal.spark.snapshot.SnapshotText;
import io.github.planassert.internal.text.TextFiles;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;

/** Writes sizes files. The build plugins start it as a program, on a module's test class path. */
public final class SizeFiles {
  /** A scheme has two letters or more, and a Windows drive has one. */
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:[/\\\\].*");

  private static final Pattern SIZES_KEY = Pattern.compile("\"(tables|views)\"\\s*:\\s*\\{");

  private SizeFiles() {}

  /** Takes the file, then the event logs. */
  public static void main(String[] arguments) {
    try {
      addLogs(arguments[0], List.of(arguments).subList(1, arguments.length));
    } catch (IllegalArgumentException | UncheckedIOException e) {
      Progress.tell(String.valueOf(e.getMessage()));
      System.exit(1);
    }
  }

  public static void addLogs(String path, List<String> logs) {
    Path file = local(path);

    TextFiles.write(
        file,
        EventLogs.addTo(
            path,
            textOf(file),
            logs.stream().map(SizeFiles::local).toList(),
            TextFiles.MOST_BYTES));
  }

  public static void export(
      SparkSession spark, Path file, List<String> tables, boolean withValues) {
    requireNoUrl(file.toString());
    String earlier = textOf(file).orElse("");
    // Not parsed, since a new export is the way out of a merge conflict or a newer format.
    if (!earlier.isBlank() && !SIZES_KEY.matcher(earlier).find()) {
      throw new IllegalArgumentException(
          file + " is not a sizes file, so it is left as it is. Name another file, or delete it.");
    }
    TextFiles.write(
        file,
        SnapshotText.print(SnapshotExport.of(spark, tables, withValues), TextFiles.MOST_BYTES));
    if (earlier.contains("\"logged\"")) {
      Progress.tell(
          "the snapshot has replaced what event logs gave " + file + ". Add the logs again.");
    }
  }

  private static Optional<String> textOf(Path file) {
    return Optional.of(file).filter(Files::isRegularFile).map(TextFiles::read);
  }

  public static Path local(String path) {
    requireNoUrl(path);
    return Path.of(path);
  }

  private static void requireNoUrl(String path) {
    if (URL.matcher(path).matches()) {
      throw new IllegalArgumentException(
          "Sizes reads and writes local files, and "
              + path
              + " is a URL. Give a plain path, and copy the file to or from there.");
    }
  }
}
