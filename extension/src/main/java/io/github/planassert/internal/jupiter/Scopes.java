package io.github.planassert.internal.jupiter;

import io.github.planassert.internal.run.Declarations;
import io.github.planassert.internal.run.Running;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.spark.session.SharedContext;
import io.github.planassert.internal.spark.session.Startup;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps a {@link Scope} for each of JUnit's contexts, and closes it with that context. */
final class Scopes {

  private static final String ASKED = "asked";

  private Scopes() {}

  /**
   * Whether it runs on planassert's session. One in a guarded suite that only declares sizes, does
   * so once it has asked for it.
   */
  static boolean isUsedBy(ExtensionContext context) {
    Declarations.Session stated = statedFor(context);
    return stated == Declarations.Session.STATED
        || (stated == Declarations.Session.IMPLIED
            && (!Tests.isInGuardedSuite(context)
                || Contexts.outwards(context).stream()
                    .anyMatch(step -> Contexts.find(step, ASKED).isPresent())));
  }

  static Declarations.Session statedFor(ExtensionContext context) {
    return Contexts.stored(
        Contexts.methodOf(context),
        "session",
        () -> Declarations.sessionFor(Contexts.elements(context)),
        unused -> {});
  }

  static void noteAsked(ExtensionContext context) {
    Contexts.stored(context, ASKED, () -> true, unused -> {});
  }

  static Scope of(ExtensionContext context) {
    ExtensionContext parent = context.getParent().orElseThrow();
    // A dynamic test is a lambda that has captured the session of its factory.
    if (context.getElement().isEmpty()) {
      return of(parent);
    }
    EarlyInstances early = earlyInstances(context);
    return Contexts.stored(
        context,
        "scope",
        () -> create(context, parent),
        scope -> {
          early.classEnded(context);
          scope.close();
          if (parent.getElement().isEmpty() && !isWatched(context)) {
            SharedContext.stopIfUnused();
          }
        });
  }

  /** Opens the scope of a class that is about to run. */
  static Scope ofStartingClass(ExtensionContext context) {
    Scope scope = of(context);
    earlyInstances(context).classStarted(context);
    return scope;
  }

  /** The scope for a constructor's parameters. */
  static Scope beforeConstructor(ExtensionContext context) {
    return context.getTestMethod().isPresent()
            || context
                .getTestInstanceLifecycle()
                .equals(Optional.of(TestInstance.Lifecycle.PER_CLASS))
        ? of(context)
        : earlyInstances(context)
            .scopeFor(
                context,
                testClass -> new Scope(of(testClass), Scope.Setup.NONE, masterOf(context)));
  }

  /** The scope in which a constructor is about to run. */
  static Scope ofConstructor(ExtensionContext context) {
    Scope scope = beforeConstructor(context);
    earlyInstances(context).constructing(context);
    return scope;
  }

  private static Scope create(ExtensionContext context, ExtensionContext parent) {
    requireSupportedJunit();
    Startup.prepare();
    AnnotatedElement element = context.getElement().orElseThrow();
    boolean invocation = parent.getElement().equals(context.getElement());
    Supplier<Scope.Setup> declared = () -> Contexts.declaredOn(invocation ? parent : context);
    Scope early =
        element instanceof Method
            ? earlyInstances(context)
                .take(invocation ? parent.getParent().orElseThrow() : parent)
                .orElse(null)
            : null;
    if (early == null) {
      return new Scope(
          parent.getElement().isPresent() ? of(parent) : null,
          invocation ? Scope.Setup.NONE : declared.get(),
          masterOf(context));
    }
    try {
      Scope.Setup setup = declared.get();
      if (setup.equals(Scope.Setup.NONE)) {
        return early;
      }
      Scope scope = new Scope(early, setup, masterOf(context));
      scope.thenClose(early);
      return scope;
    } catch (RuntimeException refused) {
      early.close();
      throw refused;
    }
  }

  private static void requireSupportedJunit() {
    if (SparkObject.findClass("org.junit.jupiter.api.extension.DynamicTestInvocationContext")
        .isEmpty()) {
      throw new ExtensionConfigurationException(
          "@SparkLocal needs JUnit 5.8 or later, and this is "
              + Test.class.getPackage().getImplementationVersion()
              + ". Upgrade junit-jupiter.");
    }
  }

  private static EarlyInstances earlyInstances(ExtensionContext context) {
    boolean watched = isWatched(context);
    return Contexts.stored(
        context.getRoot(),
        "instances",
        EarlyInstances::new,
        early -> {
          early.discard();
          // Surefire may execute the launcher once for each class, so a watched context lives on.
          if (!watched) {
            SharedContext.stopIfUnused();
          }
        });
  }

  private static String masterOf(ExtensionContext context) {
    return Contexts.runOf(context).settings().master();
  }

  private static boolean isWatched(ExtensionContext context) {
    return Running.classesOnSharedSpark().stream().anyMatch(context.getUniqueId()::startsWith);
  }
}
