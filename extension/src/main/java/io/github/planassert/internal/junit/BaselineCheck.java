package io.github.planassert.internal.junit;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.BaselineName;
import io.github.planassert.internal.baseline.Subject;
import io.github.planassert.internal.check.Check;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.check.Verdict;
import io.github.planassert.internal.diagnosis.FixtureSizes;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares plans with the running test's baseline. */
public final class BaselineCheck {
  private BaselineCheck() {}

  /**
   * A check against the baseline of this name, or with null the test's only one.
   *
   * @param toError turns a failure that waits for the end of the test into its error
   */
  public static Verdict of(
      Subject subject, @Nullable String givenName, Function<Unmet, AssertionError> toError) {
    CurrentTest test =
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
    BaselineName name =
        new BaselineName(
            identity.className(),
            identity.method(),
            Stream.of(identity.sqlFile(), givenName)
                .filter(Objects::nonNull)
                .collect(joining(".")));
    return Check.onceCertain(
        subject.plans().stream()
            .map(
                plan ->
                    Check.of(plan, "the plan to match its baseline")
                        .unless(FixtureSizes.inAmountOfWork(plan)))
            .toList(),
        () ->
            new BaselineFile(BaselineRun.of(test), name, subject::in)
                .verify(identity.id())
                .map(toError)
                .ifPresent(test::failAtEnd));
  }
}
