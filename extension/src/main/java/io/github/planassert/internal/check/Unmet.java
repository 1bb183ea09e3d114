package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.text.FailureText;
import io.github.planassert.internal.text.PlanTree;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failed check, on its way to becoming the assertion's error. */
public sealed class Unmet extends RuntimeException permits CannotTell {
  private static final long serialVersionUID = 1;
  private static final Explanation LAST_TRY =
      Explanation.remedy("changing the query, or the expectation if this plan is the right one");

  public final @Nullable String expected;
  public final @Nullable String actual;

  public Unmet(String message) {
    this(message, null, null);
  }

  /** A failure whose two texts an IDE can show side by side. */
  public Unmet(String message, @Nullable String expected, @Nullable String actual) {
    super(message, null, false, false);
    this.expected = expected;
    this.actual = actual;
  }

  /** "Expecting ..., but ...", with the plan's tree and the explanation. */
  public static Unmet of(
      Plan plan,
      String expected,
      String found,
      List<? extends Node> marks,
      Explanation explanation) {
    return of(expected, found, PlanTree.draw(plan, marks), explanation);
  }

  public static Unmet of(String expected, String found, String picture, Explanation explanation) {
    return new Unmet(text(expected, found, picture, explanation));
  }

  static String text(String expected, String found, String picture, Explanation explanation) {
    Explanation full =
        explanation.why().isEmpty() ? Explanation.UNKNOWN.and(explanation) : explanation;
    return FailureText.of(
        "Expecting " + expected + ", but " + found + ".",
        picture,
        full.why(),
        (full.tries().isEmpty() ? LAST_TRY : full).tries());
  }

  /** Refuses an empty argument list, with which a check could not fail. */
  public static void requireArguments(String method, Object[] arguments) {
    if (arguments.length == 0) {
      throw new Unmet(
          method
              + "() was given an empty list, and so checks nothing. Give it at least one argument.");
    }
  }
}
