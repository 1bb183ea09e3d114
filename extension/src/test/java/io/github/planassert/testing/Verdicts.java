package io.github.planassert.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Checks on the verdict of a plan assertion. */
public final class Verdicts {
  private Verdicts() {}

  /** The check fails for certain, with each of the words in its message, in any letter case. */
  public static void assertFails(ThrowingCallable check, String... words) {
    assertThat(failureOf(check, words)).doesNotContain("cannot tell");
  }

  public static void assertCannotTell(ThrowingCallable check, String... words) {
    assertThat(failureOf(check, words)).contains("cannot tell");
  }

  /** The message of a check that must fail. */
  public static String failureOf(ThrowingCallable check, String... words) {
    Throwable failure = catchThrowable(check);
    assertThat(failure)
        .as("the failure of a check that must not pass")
        .isInstanceOf(AssertionError.class);
    String message = failure.getMessage();
    for (String word : words) {
      assertThat(message).containsIgnoringCase(word);
    }
    assertThat(message.lines().count()).as("lines in%n%s", message).isLessThan(100);
    return message;
  }

  public static boolean passes(Runnable check) {
    try {
      check.run();
      return true;
    } catch (AssertionError failed) {
      return false;
    }
  }
}
