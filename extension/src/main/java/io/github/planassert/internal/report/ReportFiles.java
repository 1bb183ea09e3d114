package io.github.planassert.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.internal.text.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Merges what several JVMs found into one report. Each leaves a fragment, then rebuilds the report
 * from all the fragments of this run, so that the last to finish writes the whole.
 */
public final class ReportFiles {
  static final String SIZES = "sizes-to-fill-in.json";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern FRAGMENT =
      Pattern.compile(
          "\\p{XDigit}{8}-\\p{XDigit}{4}-3\\p{XDigit}{3}-\\p{XDigit}{4}-\\p{XDigit}{12}-\\d{6}\\.json");

  /**
   * What one execution of the JUnit launcher found in one module.
   *
   * @param checked the baselines of the tests that ran
   * @param unchecked changes on the branch to the module's other baselines
   */
  public record Fragment(
      String module,
      List<Entry> checked,
      List<Entry> unchecked,
      List<String> obsolete,
      List<GuardedTest> guarded) {}

  private ReportFiles() {}

  /** Synchronized, because a file lock keeps out other JVMs only. */
  public static synchronized void publish(
      Path folder, String runId, String acceptCommand, Fragment fragment) {
    String run = UUID.nameUUIDFromBytes(runId.getBytes(UTF_8)).toString();
    Path fragments = folder.resolve("fragments");
    try {
      Files.createDirectories(fragments);
      try (FileChannel channel =
              FileChannel.open(
                  fragments.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock unused = channel.lock()) {
        List<Fragment> all = new ArrayList<>();
        for (Path file : fragmentsIn(fragments)) {
          if (file.getFileName().toString().startsWith(run)) {
            all.add(JSON.readValue(file.toFile(), Fragment.class));
          } else {
            Files.delete(file);
          }
        }
        TextFiles.write(
            fragments.resolve(String.format(Locale.ROOT, "%s-%06d.json", run, all.size())),
            JSON.writeValueAsString(fragment));
        all.add(fragment);
        write(folder, merge(acceptCommand, all));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the plan report in " + folder + ": " + e, e);
    }
  }

  /**
   * For the Gradle plugin. Takes the report's folder, the accept command, and the folders of the
   * tasks' own reports.
   */
  public static void main(String[] arguments) throws IOException {
    List<Fragment> all = new ArrayList<>();
    for (String part : List.of(arguments).subList(2, arguments.length)) {
      for (Path file : fragmentsIn(Path.of(part, "fragments"))) {
        // One from the build cache names the folder of another checkout.
        Fragment read = JSON.readValue(file.toFile(), Fragment.class);
        all.add(
            new Fragment("", read.checked(), read.unchecked(), read.obsolete(), read.guarded()));
      }
    }
    write(Path.of(arguments[0]), merge(arguments[1], all));
  }

  private static void write(Path folder, Report report) throws IOException {
    TextFiles.write(
        folder.resolve("report.json"),
        JSON.writerWithDefaultPrettyPrinter().writeValueAsString(report) + "\n");
    TextFiles.write(folder.resolve("report.md"), Markdown.of(report));
    GuardSummary guard = report.guard();
    if (guard != null && !guard.assumedTables().isEmpty()) {
      TextFiles.write(folder.resolve(SIZES), guard.sizesToFillIn());
    }
  }

  /** Only files with the names that we give, since the folder may be one of the user's. */
  private static List<Path> fragmentsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> FRAGMENT.matcher(file.getFileName().toString()).matches())
          .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
          .sorted()
          .toList();
    }
  }

  /** Later fragments win, so that a rerun replaces the attempt before it. */
  private static Report merge(String acceptCommand, List<Fragment> oldestFirst) {
    Map<String, Fragment> latest = new TreeMap<>();
    oldestFirst.forEach(fragment -> latest.put(fragment.module(), fragment));
    Map<String, Entry> entries = new HashMap<>();
    latest
        .values()
        .forEach(
            fragment ->
                fragment
                    .unchecked()
                    .forEach(entry -> entries.put(fragment.module() + entry.file(), entry)));
    oldestFirst.forEach(
        fragment ->
            fragment
                .checked()
                .forEach(entry -> entries.put(fragment.module() + entry.file(), entry)));
    Map<List<String>, GuardedTest> guarded = new HashMap<>();
    oldestFirst.forEach(
        fragment ->
            fragment
                .guarded()
                .forEach(
                    test ->
                        guarded.put(
                            List.of(fragment.module(), test.className(), test.method()), test)));
    return Report.of(
        acceptCommand,
        entries.values(),
        latest.values().stream().flatMap(fragment -> fragment.obsolete().stream()).toList(),
        guarded.values());
  }
}
