package io.github.planassert.internal.junit;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.BaselineFormat;
import io.github.planassert.internal.baseline.BaselineName;
import io.github.planassert.internal.baseline.CanonicalForm;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.check.Check;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.check.Verdict;
import io.github.planassert.internal.diagnosis.FixtureSizes;
import io.github.planassert.internal.hazard.Hazards;
import io.github.planassert.internal.report.Entry;
import io.github.planassert.internal.report.Entry.Status;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Plan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares plans with their baseline file, or writes it. */
public final class BaselineCheck {
  private static final int MOST_CHANGES = 14;
  private static final int MOST_LINES = 45;
  private static final int LONGEST_LINE = 400;

  private final CurrentTest test;
  private final BaselineRun run;
  private final BaselineName name;
  private final Path file;
  private final List<Step> steps;
  private final String text;

  /**
   * A check of the plans against the running test's baseline of this name, or with null its only
   * one.
   *
   * @param toError turns a failure that waits for the end of the test into its error
   */
  public static Verdict of(
      List<Plan> plans, @Nullable String givenName, Function<Unmet, AssertionError> toError) {
    BaselineCheck check = new BaselineCheck(plans, givenName);
    return Check.onceCertain(
        plans.stream()
            .map(
                plan ->
                    Check.of(plan, "the plan to match its baseline")
                        .unless(FixtureSizes.inAmountOfWork(plan)))
            .toList(),
        () -> check.verify(toError));
  }

  private BaselineCheck(List<Plan> plans, @Nullable String givenName) {
    test =
        CurrentTest.get()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "matchesBaseline() names its file after the running test. Call it in a test with @SparkLocal, on the test's thread or one that it starts."));
    CurrentTest.Identity identity = test.identity();
    if (givenName != null && givenName.isBlank()) {
      throw new IllegalArgumentException("The name of a baseline must not be blank.");
    }
    if (givenName == null && identity.repeated()) {
      throw new IllegalStateException(
          "The runs of a parameterized, repeated or dynamic test would share one baseline. Give each a name: matchesBaseline(name).");
    }

    run = BaselineRun.of(test);
    name =
        new BaselineName(
            identity.className(),
            identity.method(),
            Stream.of(identity.sqlFile(), givenName)
                .filter(Objects::nonNull)
                .collect(joining(".")));
    file = TextFiles.in(test.settings().baselineDir(), name.path());
    steps = CanonicalForm.of(plans, Hazards::namesByNode);
    text = BaselineFormat.print(steps);
  }

  private void verify(Function<Unmet, AssertionError> toError) {
    boolean update = test.settings().updatesBaselines();
    run.claim(name, test.identity().id(), text);
    List<Step> stored = Files.exists(file) ? read(update) : null;
    boolean same = stored == steps || (stored != null && BaselineFormat.print(stored).equals(text));
    Optional<Path> base =
        test.settings().compareTo().map(folder -> TextFiles.in(folder, name.path()));
    if (update || same) {
      run.record(
          name,
          same && base.isEmpty()
              ? Entry.plain(name.title(), shown(), Status.UNCHANGED, "")
              : run.since(base.orElse(file), name.path(), steps));
      if (!same) {
        TextFiles.write(file, text);
      }
    } else if (stored == null) {
      run.record(name, Entry.plain(name.title(), shown(), Status.MISSING, ""));
      test.failAtEnd(
          toError.apply(
              new Unmet(
                  "Expecting the plan to match its baseline, but there is no baseline "
                      + shown()
                      + " yet. The plan is:\n\n"
                      + indented(text)
                      + "\n\n"
                      + acceptance())));
    } else {
      Entry entry = Entry.compared(name.title(), shown(), Status.CHANGED, stored, steps);
      // A file edited by hand can hold the same queries in another order.
      run.record(name, entry);
      if (entry.status() == Status.CHANGED) {
        throw new Unmet(describe(entry), BaselineFormat.print(stored), text);
      }
    }
  }

  /** Null for a damaged file that is about to be replaced. */
  private @Nullable List<Step> read(boolean update) {
    try {
      String stored = TextFiles.read(file);
      return stored.equals(text) ? steps : BaselineFormat.parse(stored);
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

  private String describe(Entry entry) {
    String changes =
        entry.changes().stream()
            .limit(MOST_CHANGES)
            .map(
                change ->
                    Words.oneLine(change.verdict().label() + ": " + change.text(), LONGEST_LINE)
                        + (change.why().isEmpty()
                            ? ""
                            : "\n  Why: " + Words.oneLine(change.why(), LONGEST_LINE) + "."))
            .collect(joining("\n"));
    int more = entry.changes().size() - MOST_CHANGES;
    return "Expecting the plan to match its baseline "
        + shown()
        + ", but it has changed.\n\n"
        + (changes
                + (more > 0 ? "\n... " + Words.count(more, "more change") + " in the report" : ""))
            .indent(2)
        + "\n"
        + indented(entry.diff())
        + "\n\n"
        + acceptance();
  }

  private String acceptance() {
    return "If this plan is right, accept it and commit the file:\n  " + acceptCommand();
  }

  private String acceptCommand() {
    return test.settings().acceptCommand(name.className());
  }

  private String shown() {
    return run.shown(name.path());
  }

  private static String indented(String lines) {
    return Words.firstLines(lines, MOST_LINES, LONGEST_LINE).indent(2).stripTrailing();
  }
}
