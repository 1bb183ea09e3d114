package io.github.planassert.internal.junit;

import io.github.planassert.internal.spark.capture.OtherTests;
import io.github.planassert.internal.spark.session.SharedContext;
import io.github.planassert.internal.spark.session.Startup;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    if (!Startup.hasSpark()) {
      return;
    }
    List<TestIdentifier> outermost =
        plan.getRoots().stream().flatMap(engine -> plan.getChildren(engine).stream()).toList();
    outermost.forEach(test -> classes.add(test.getUniqueId()));
    long users = outermost.stream().filter(ClassListener::usesSparkLocal).limit(2).count();
    if (users > 0) {
      Startup.begin(users > 1);
    }
    RunSettings settings = new RunSettings(RunSettings.parametersOf(plan));
    Startup.forOwnSessions(settings.hasPlugin(), settings.isFast());
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) {
      OtherTests.oneStarted();
    }
    if (!classes.contains(test.getUniqueId())) {
      return;
    }
    if (usesSparkLocal(test)) {
      Scopes.WATCHED_CLASSES.add(test.getUniqueId());
    } else {
      SharedContext.stopIfUnused();
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Scopes.WATCHED_CLASSES.remove(test.getUniqueId());
    if (test.isTest()) {
      OtherTests.oneFinished();
    }
  }

  private static boolean usesSparkLocal(TestIdentifier test) {
    return test.getSource().orElse(null) instanceof ClassSource source
        && GuardSettings.usesSharedSpark(source.getJavaClass());
  }
}
