package io.github.planassert.internal.spark.eventlog;

import io.github.planassert.internal.spark.snapshot.LoggedFile;
import io.github.planassert.internal.spark.snapshot.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads event logs into a sizes file. */
public final class EventLogs {
  private EventLogs() {}

  /**
   * The file's new text.
   *
   * @param text what it holds now, if it exists
   * @param logs files, and folders of them
   * @param mostBytes the limit of a text file
   */
  public static String addTo(String file, Optional<String> text, List<Path> logs, int mostBytes) {
    if (logs.isEmpty()) {
      throw new IllegalArgumentException("Name the event logs to read: files, or folders of them.");
    }
    LoggedFile result = new LoggedFile(file, text);
    Sightings seen = new Sightings();
    int runs = 0;
    try (Progress progress = new Progress();
        LogFiles files = new LogFiles(progress)) {
      for (Map.Entry<Path, List<List<Path>>> given : files.runsIn(logs).entrySet()) {
        runs += read(given.getKey(), given.getValue(), files, seen);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the event logs: " + e, e);
    }
    int tables = seen.addTo(result);
    if (tables == 0) {
      throw new IllegalArgumentException(
          "No query in these event logs reads files or a table of Delta, Iceberg or Hive, so nothing was written. Jobs on RDDs and JDBC sources leave no sizes.");
    }
    String printed = result.print(seen.settings(), mostBytes);
    Progress.tell(
        "found "
            + tables
            + (tables == 1 ? " table in " : " tables in ")
            + runs
            + (runs == 1 ? " event log" : " event logs")
            + ", for "
            + file);
    return printed;
  }

  /** A folder may hold other files too, as long as it has a log. Gives the number of logs. */
  private static int read(Path given, List<List<Path>> runs, LogFiles files, Sightings seen)
      throws IOException {
    List<Path> others = new ArrayList<>();
    for (List<Path> parts : runs) {
      Application application = new Application(seen);
      EventReader reader = new EventReader(application);
      for (Path part : parts) {
        boolean hadEvents = reader.hasEvents();
        if (!reader.read(() -> files.open(part)) && (hadEvents || reader.hasEvents())) {
          Progress.tell(part + " is cut off or damaged, and was read up to that place");
        }
      }
      application.end();
      if (!reader.hasEvents()) {
        others.add(parts.get(0));
      }
    }
    if (others.size() == runs.size()) {
      throw new IllegalArgumentException(
          given
              + (Files.isDirectory(given)
                  ? " holds no Spark event log"
                  : " is not a Spark event log")
              + ". Spark writes those into spark.eventLog.dir, if spark.eventLog.enabled is true.");
    }
    if (!others.isEmpty()) {
      Progress.tell(
          "left out "
              + others.get(0)
              + (others.size() == 1
                  ? ", which is no event log"
                  : " and " + (others.size() - 1) + " more, which are no event logs"));
    }
    return runs.size() - others.size();
  }
}
