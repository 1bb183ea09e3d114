package io.github.planassert.internal.junit;

import io.github.planassert.internal.spark.guard.GuardedQueries;
import io.github.planassert.internal.spark.guard.Guarding;
import io.github.planassert.internal.spark.guard.Watch;
import io.github.planassert.internal.spark.session.Startup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Wires the guard into JUnit's life cycle. JUnit also loads it by itself if autodetection is on,
 * and it does nothing unless asked.
 */
public final class GuardExtension
    implements BeforeAllCallback,
        AfterAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        InvocationInterceptor {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(GuardExtension.class);

  /**
   * Nothing says whose a query on a shared session is, so in a guarded run the tests take turns.
   */
  private static final ReentrantLock TURN = new ReentrantLock(true);

  @Override
  public void beforeAll(ExtensionContext context) {
    begin(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    end(context)
        .ifPresent(
            outcome ->
                GuardedMethod.outsideTests(
                    outcome, context.getRequiredTestClass(), Scopes.runOf(context)));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (isForWholeRun(context)) {
      TURN.lock();
    }
    if (!begin(context) && Watch.isOpen()) {
      context.getStore(NAMESPACE).put(context.getUniqueId(), Watch.ofNothing());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    try {
      Optional<GuardedQueries.Outcome> outcome = end(context);
      if (outcome.isPresent() && GuardSettings.of(context).isPresent()) {
        ExtensionContext method = Scopes.methodOf(context);
        GuardedMethod guarded =
            Scopes.stored(
                method,
                "guarded",
                () -> new GuardedMethod(CurrentTest.Identity.of(method), Scopes.runOf(method)),
                ended -> ended.verify(method.getExecutionException().isPresent()));
        guarded.add(outcome.get(), context.getExecutionException().isPresent());
        if (method == context) {
          guarded.verify(false);
        }
      }
    } finally {
      if (isForWholeRun(context) && TURN.isHeldByCurrentThread()) {
        TURN.unlock();
      }
    }
  }

  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> call,
      ExtensionContext context)
      throws Throwable {
    return inTurn(invocation, context);
  }

  @Override
  public void interceptBeforeAllMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inTurn(invocation, context);
  }

  @Override
  public void interceptAfterAllMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inTurn(invocation, context);
  }

  private static <T> T inTurn(Invocation<T> invocation, ExtensionContext context) throws Throwable {
    if (!isForWholeRun(context)) {
      return invocation.proceed();
    }
    TURN.lock();
    try {
      return invocation.proceed();
    } finally {
      TURN.unlock();
    }
  }

  private static boolean begin(ExtensionContext context) {
    if (GuardSettings.usesSharedSpark(context.getRequiredTestClass())) {
      // The guard comes first, and Spark settles its logging when first touched.
      Startup.prepare();
    }
    Optional<Guarding> guarding = GuardSettings.of(context);
    guarding.ifPresent(
        found ->
            context
                .getStore(NAMESPACE)
                .put(context.getUniqueId(), new Watch(found, context.getTestMethod().isPresent())));
    return guarding.isPresent();
  }

  private static Optional<GuardedQueries.Outcome> end(ExtensionContext context) {
    return Optional.ofNullable(
            context.getStore(NAMESPACE).remove(context.getUniqueId(), Watch.class))
        .map(Watch::end);
  }

  private static boolean isForWholeRun(ExtensionContext context) {
    return new RunSettings(context::getConfigurationParameter).guardsEveryTest();
  }
}
