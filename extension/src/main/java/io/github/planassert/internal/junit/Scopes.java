package io.github.planassert.internal.junit;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.spark.session.SharedContext;
import io.github.planassert.internal.spark.session.Startup;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;

/** Keeps a {@link Scope} for each of JUnit's contexts, and closes it with that context. */
final class Scopes {
  private static final Namespace NAMESPACE = Namespace.create(Scopes.class);

  /** The running classes after which {@link ClassListener} will stop the context if need be. */
  static final Set<String> WATCHED_CLASSES = ConcurrentHashMap.newKeySet();

  private Scopes() {}

  /**
   * JUnit before 5.13 closes only a {@code CloseableResource}, and JUnit 6 wants an {@code
   * AutoCloseable}.
   */
  @SuppressWarnings("deprecation")
  private record Stored<T>(T value, Runnable onClose, AtomicBoolean closed)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        onClose.run();
      }
    }
  }

  static Scope of(ExtensionContext context) {
    ExtensionContext parent = context.getParent().orElseThrow();
    // A dynamic test is a lambda that has captured the session of its factory.
    if (context.getElement().isEmpty()) {
      return of(parent);
    }
    EarlyInstances early = earlyInstances(context);
    return stored(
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

  /**
   * The context of a test's method, which for a parameterized or dynamic test lies above its own.
   */
  static ExtensionContext methodOf(ExtensionContext context) {
    ExtensionContext parent = context.getParent().orElseThrow();
    return context.getElement().isEmpty() || parent.getTestMethod().isPresent()
        ? methodOf(parent)
        : context;
  }

  /** Read once for all the runs of a method. */
  static Scope.Setup declaredOn(ExtensionContext context) {
    return stored(
        context,
        "declared",
        () -> Declarations.on(context.getElement().orElseThrow(), context.getRequiredTestClass()),
        declared -> UnmatchedSizes.refuse(context, declared));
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

  /** The baselines and settings of this execution of the launcher. */
  static BaselineRun runOf(ExtensionContext context) {
    ExtensionContext root = context.getRoot();
    boolean watched = isWatched(context);
    return stored(
        root,
        "run",
        () -> new BaselineRun(new RunSettings(root::getConfigurationParameter)),
        run -> {
          // Surefire may execute the launcher once for each class, so a watched context lives on.
          if (!watched) {
            SharedContext.stopIfUnused();
          }
          run.publish();
        });
  }

  private static Scope create(ExtensionContext context, ExtensionContext parent) {
    requireSupportedJunit();
    Startup.prepare();
    AnnotatedElement element = context.getElement().orElseThrow();
    boolean invocation = parent.getElement().equals(context.getElement());
    Supplier<Scope.Setup> declared = () -> declaredOn(invocation ? parent : context);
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
    return stored(context.getRoot(), "instances", EarlyInstances::new, EarlyInstances::discard);
  }

  private static String masterOf(ExtensionContext context) {
    return runOf(context).settings().master();
  }

  private static boolean isWatched(ExtensionContext context) {
    return WATCHED_CLASSES.stream().anyMatch(context.getUniqueId()::startsWith);
  }

  // Store.computeIfAbsent is in JUnit 6 only. A store also sees its parents' keys, hence the id.
  @SuppressWarnings({"unchecked", "deprecation"})
  static <T> T stored(ExtensionContext context, String key, Supplier<T> create, Consumer<T> close) {
    return ((Stored<T>)
            context
                .getStore(NAMESPACE)
                .getOrComputeIfAbsent(
                    key + context.getUniqueId(),
                    unused -> {
                      T value = create.get();
                      return new Stored<>(value, () -> close.accept(value), new AtomicBoolean());
                    }))
        .value();
  }
}
