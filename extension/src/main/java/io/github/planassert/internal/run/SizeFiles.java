package io.github.planassert.internal.run;

import io.github.planassert.internal.spark.eventlog.EventLogs;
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

  private SizeFiles() {}

  /** Takes the file, then the event logs. */
  public static void main(String[] arguments) {
    try {
      addLogs(arguments[0], List.of(arguments).subList(1, arguments.length));
    } catch (IllegalArgumentException | UncheckedIOException e) {
      System.err.println("planassert: " + e.getMessage());
      System.exit(1);
    }
  }

  public static void addLogs(String path, List<String> logs) {
    Path file = local(path);
    Optional<String> text = Optional.of(file).filter(Files::isRegularFile).map(TextFiles::read);
    TextFiles.write(
        file,
        EventLogs.addTo(
            path, text, logs.stream().map(SizeFiles::local).toList(), TextFiles.MOST_BYTES));
  }

  public static void export(
      SparkSession spark, String path, List<String> tables, boolean withValues) {
    TextFiles.write(
        local(path),
        SnapshotText.print(SnapshotExport.of(spark, tables, withValues), TextFiles.MOST_BYTES));
  }

  public static Path local(String path) {
    if (URL.matcher(path).matches()) {
      throw new IllegalArgumentException(
          "Sizes reads and writes local files, and "
              + path
              + " is a URL. Give a plain path, and copy the file to or from there.");
    }
    return Path.of(path);
  }
}
