package io.github.planassert.internal.junit;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.Baseline;
import io.github.planassert.internal.baseline.BaselineFormat;
import io.github.planassert.internal.baseline.BaselineName;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.report.Entry;
import io.github.planassert.internal.report.Entry.Status;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Compares one baseline file with what a test found, or writes it. */
final class BaselineFile {
  private static final int MOST_CHANGES = 10;
  private static final int MOST_LINES = 45;
  private static final int LONGEST_LINE = 400;

  private final BaselineRun run;
  private final BaselineName name;
  private final Path file;
  private final IntFunction<Baseline> inFormat;
  private final Baseline found;

  /** The function gives what the test found, in the format of a file. */
  BaselineFile(BaselineRun run, BaselineName name, IntFunction<Baseline> inFormat) {
    this.run = run;
    this.name = name;
    file = TextFiles.in(run.settings().baselineDir(), name.path());
    found = inFormat.apply(Baseline.FORMAT);
    this.inFormat = format -> format == Baseline.FORMAT ? found : inFormat.apply(format);
  }

  /**
   * Throws for a baseline that differs or cannot be read, and returns the failure for a missing
   * one.
   */
  Optional<Unmet> verify(String testId) {
    boolean update = run.settings().updatesBaselines();
    String text = found.text();
    run.claim(name, testId, text);
    Baseline stored = Files.exists(file) ? read(update, text) : null;
    if (found.queries().isEmpty() && (update || stored == null)) {
      // A guarded method with no query has no file.
      if (Files.exists(file)) {
        TextFiles.delete(file);
        run.record(name, Entry.plain(name.title(), shown(), Status.REMOVED, ""));
      }
      return Optional.empty();
    }
    Baseline comparable = stored == null ? found : inFormat.apply(stored.format());
    boolean same = stored == found || (stored != null && stored.text().equals(comparable.text()));
    if (update || same) {
      Path base = run.settings().compareTo().orElse(run.settings().baselineDir());
      run.record(
          name,
          same && run.settings().compareTo().isEmpty()
              ? Entry.plain(name.title(), shown(), Status.UNCHANGED, "")
              : run.since(base, name, inFormat));
      if (update && (!same || comparable != found)) {
        TextFiles.write(file, text);
      } else if (comparable != found) {
        run.noteOldFormat();
      }
      return Optional.empty();
    }
    if (stored == null) {
      Entry entry = run.since(run.settings().baselineDir(), name, inFormat);
      run.record(name, entry.as(Status.MISSING, entry.problem()));
      return Optional.of(
          new Unmet(
              "Expecting the plan to match its baseline, but there is no baseline "
                  + shown()
                  + " yet. "
                  + (entry.problem().isEmpty()
                      ? "The plan is:\n\n" + indented(text)
                      : entry.problem()
                          + (entry.changes().isEmpty() ? "" : "\n\n" + describe(entry)))
                  + "\n\n"
                  + acceptance()));
    }
    Entry entry = Entry.compared(name.title(), shown(), Status.CHANGED, stored, comparable);
    run.record(name, entry);
    throw new Unmet(
        "Expecting the plan to match its baseline "
            + shown()
            + ", but it has changed.\n\n"
            + describe(entry)
            + "\n\n"
            + acceptance(),
        stored.text(),
        comparable.text());
  }

  /** Null for a damaged file that is about to be replaced. */
  private @Nullable Baseline read(boolean update, String expected) {
    try {
      String stored = TextFiles.read(file);
      return stored.equals(expected) ? found : BaselineFormat.parse(stored);
    } catch (BaselineFormat.Unreadable | IllegalArgumentException e) {
      boolean newer = e instanceof BaselineFormat.Unreadable unreadable && unreadable.isNewer();
      if (update && !newer) {
        return null;
      }
      run.record(
          name, Entry.plain(name.title(), shown(), Status.INVALID, String.valueOf(e.getMessage())));
      throw new Unmet(
          "The baseline "
              + shown()
              + " cannot be read: "
              + e.getMessage()
              + ".\n\n"
              + (newer
                  ? "Upgrade planassert to the version that wrote it."
                  : "Restore it from version control, or write it anew:\n  " + acceptCommand()));
    }
  }

  private static String describe(Entry entry) {
    String changes =
        entry.changes().stream()
            .limit(MOST_CHANGES)
            .map(
                change ->
                    Words.oneLine(change.verdict().label() + ": " + change.located(), LONGEST_LINE)
                        + part("Why", change.why())
                        + part("Try", change.remedy())
                        + part("With it", Words.list(change.consequences(), 4)))
            .collect(joining("\n"));
    int more = entry.changes().size() - MOST_CHANGES;
    return (changes
                + (more > 0 ? "\n... " + Words.count(more, "more change") + " in the report" : ""))
            .indent(2)
        + "\n"
        + indented(entry.diff());
  }

  private static String part(String title, String text) {
    return text.isEmpty() ? "" : "\n  " + title + ": " + Words.oneLine(text, LONGEST_LINE) + ".";
  }

  private String acceptance() {
    return "If this plan is right, accept it and commit the file:\n  " + acceptCommand();
  }

  private String acceptCommand() {
    return run.settings().acceptCommand(name.className());
  }

  private String shown() {
    return run.shown(name.path());
  }

  private static String indented(String lines) {
    return Words.firstLines(lines, MOST_LINES, LONGEST_LINE).indent(2).stripTrailing();
  }
}
