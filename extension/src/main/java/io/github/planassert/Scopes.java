package io.github.planassert;

import io.github.planassert.internal.run.RunSettings;
import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.spark.session.SharedContext;
import io.github.planassert.internal.spark.session.Startup;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.commons.support.AnnotationSupport;

/** Keeps a {@link Scope} for each of JUnit's contexts, and closes it with that context. */
final class Scopes {
  private static final Namespace NAMESPACE = Namespace.create(Scopes.class);

  /** The running classes after which {@link ClassListener} will stop the context if need be. */
  static final Set<String> WATCHED_CLASSES = ConcurrentHashMap.newKeySet();

  private Scopes() {}

  /**
   * JUnit 5.12 closes only a {@code CloseableResource}, and JUnit 6 wants an {@code AutoCloseable}.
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
    return stored(
        context,
        "scope",
        () -> create(context, parent),
        scope -> {
          scope.close();
          if (parent.getElement().isEmpty() && !isConcurrent(context) && !isWatched(context)) {
            SharedContext.stopIfUnused();
          }
        });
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
    Startup.prepare();
    AnnotatedElement element = context.getElement().orElseThrow();
    boolean invocation = parent.getElement().equals(context.getElement());
    boolean test =
        element instanceof Method
            && (invocation || !AnnotationSupport.isAnnotated(element, TestTemplate.class));
    Scope.Run run = new Scope.Run(runOf(context).settings().master(), isParallel(context));
    return new Scope(
        parent.getElement().isPresent() ? of(parent) : null,
        invocation ? Scope.Setup.NONE : Declarations.on(element, context.getRequiredTestClass()),
        run,
        test);
  }

  private static boolean isWatched(ExtensionContext context) {
    return WATCHED_CLASSES.stream().anyMatch(context.getUniqueId()::startsWith);
  }

  private static boolean isParallel(ExtensionContext context) {
    return context
        .getConfigurationParameter(
            "junit.jupiter.execution.parallel.enabled", Boolean::parseBoolean)
        .orElse(false);
  }

  private static boolean isConcurrent(ExtensionContext context) {
    return isParallel(context) && context.getExecutionMode() == ExecutionMode.CONCURRENT;
  }

  // Store.computeIfAbsent is in JUnit 6 only. A store also sees its parents' keys, hence the id.
  @SuppressWarnings({"unchecked", "deprecation"})
  private static <T> T stored(
      ExtensionContext context, String key, Supplier<T> create, Consumer<T> close) {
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
