package io.github.planassert.internal.run;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.baseline.BaselineName;
import io.github.planassert.internal.baseline.Subject;
import io.github.planassert.internal.check.Check;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.check.Verdict;
import io.github.planassert.internal.diagnosis.FixtureSizes;
import io.github.planassert.internal.report.JobSurvey;
import io.github.planassert.internal.review.Review;
import io.github.planassert.plan.Plan;
import java.util.List;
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
      List<Plan> plans,
      Review review,
      @Nullable String givenName,
      Function<Unmet, AssertionError> toError) {
    Running.Task task =
        Running.task()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "matchesBaseline() names its file after the running test. Call it in a test with @SparkLocal or under a runner's adapter, on the test's thread or one that it starts."));
    TestName identity = task.name();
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
    Subject subject = new Subject(plans, review::hazardsOf, false);
    Run run = task.test().run();
    return Check.onceCertain(
        plans.stream()
            .map(
                plan ->
                    Check.of(plan, "the plan to match its baseline", FixtureSizes::inAmountOfWork)
                        .apartFromRdds())
            .toList(),
        () -> {
          BaselineFile file =
              new BaselineFile(run, name, subject::in, List.of(), task.test().tables());
          run.recordJob(
              JobSurvey.of(name.title(), subject, file.found(), review.findingsIn(plans)));
          file.verify(identity.id()).map(toError).ifPresent(task.test()::failAtEnd);
        });
  }
}
