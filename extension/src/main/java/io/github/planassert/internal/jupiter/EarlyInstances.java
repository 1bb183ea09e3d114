package io.github.planassert.internal.jupiter;

import io.github.planassert.internal.spark.session.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives constructors a scope where JUnit does not say which test they are for, as before 5.12. The
 * test that comes next takes that scope over.
 */
final class EarlyInstances {
  private final Deque<ExtensionContext> runningClasses = new ArrayDeque<>();
  private final Set<String> constructed = new HashSet<>();
  private @Nullable Scope waiting;
  private String waitingIn = "";

  void classStarted(ExtensionContext context) {
    discard();
    runningClasses.push(context);
  }

  void classEnded(ExtensionContext context) {
    if (waitingIn.equals(context.getUniqueId())) {
      discard();
    }
    runningClasses.remove(context);
  }

  /** One scope serves the instance of a nested class and those around it. */
  Scope scopeFor(ExtensionContext context, Function<ExtensionContext, Scope> createWithin) {
    ExtensionContext innermost =
        Optional.ofNullable(runningClasses.peek())
            .filter(running -> running.getUniqueId().startsWith(context.getUniqueId()))
            .orElse(context);
    // The last instance was made for a test that turned out to be disabled.
    if (constructed.contains(context.getUniqueId()) || !waitingIn.equals(innermost.getUniqueId())) {
      discard();
    }
    if (waiting == null) {
      waiting = createWithin.apply(innermost);
      waitingIn = innermost.getUniqueId();
    }
    return waiting;
  }

  void constructing(ExtensionContext context) {
    constructed.add(context.getUniqueId());
  }

  /** The scope in which the instance for a test of this class was made, if it was made early. */
  Optional<Scope> take(ExtensionContext testClass) {
    if (!waitingIn.equals(testClass.getUniqueId())) {
      return Optional.empty();
    }
    Optional<Scope> taken = Optional.ofNullable(waiting);
    waiting = null;
    discard();
    return taken;
  }

  void discard() {
    Optional.ofNullable(waiting).ifPresent(Scope::close);
    waiting = null;
    waitingIn = "";
    constructed.clear();
  }
}
