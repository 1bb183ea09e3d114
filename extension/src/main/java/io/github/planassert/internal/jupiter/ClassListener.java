package io.github.planassert.internal.jupiter;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.run.Declarations;
import io.github.planassert.internal.run.GuardSettings;
import io.github.planassert.internal.run.RunSettings;
import io.github.planassert.internal.run.Running;
import io.github.planassert.internal.spark.session.SharedContext;
import io.github.planassert.internal.spark.session.Startup;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Lets the context live from one {@code @SparkLocal} class to the next, by stopping it before any
 * other class, which may start its own. Without this listener it stops after every class.
 *
 * <p>Public only for JUnit's {@code ServiceLoader}.
 */
public final class ClassListener implements TestExecutionListener {

  private final Set<String> classes = ConcurrentHashMap.newKeySet();
  private @Nullable RunSettings settings;

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    if (!Startup.hasSpark()) {
      return;
    }
    settings = new RunSettings(Contexts.parametersOf(plan));
    List<TestIdentifier> outermost =
        plan.getRoots().stream().flatMap(engine -> plan.getChildren(engine).stream()).toList();
    outermost.forEach(test -> classes.add(test.getUniqueId()));
    long users = outermost.stream().filter(this::usesSparkLocal).limit(2).count();
    if (users > 0) {
      Startup.begin(users > 1);
    }

    Startup.forOwnSessions(settings.hasPlugin(), settings.isFast());
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) {
      Running.anyTestStarted();
    }
    if (!classes.contains(test.getUniqueId())) {
      return;
    }
    if (usesSparkLocal(test)) {
      Running.classesOnSharedSpark().add(test.getUniqueId());
    } else {
      SharedContext.stopIfUnused();
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Running.classesOnSharedSpark().remove(test.getUniqueId());
    if (test.isTest()) {
      Running.anyTestEnded();
    }
  }

  private boolean usesSparkLocal(TestIdentifier test) {
    List<AnnotatedElement> levels =
        test.getSource().orElse(null) instanceof ClassSource source
            ? List.of(source.getJavaClass())
            : List.of();
    Declarations.Session stated = Declarations.sessionFor(levels);
    return stated == Declarations.Session.STATED
        || (stated == Declarations.Session.IMPLIED
            && !GuardSettings.isInGuardedSuite(requireNonNull(settings), levels));
  }
}
