package io.github.planassert.internal.junit;

import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.spark.session.Winutils;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Wires {@link SparkLocal} into JUnit's life cycle. */
public final class SparkLocalExtension
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        ParameterResolver,
        InvocationInterceptor {
  private static final Pattern SUPPLIED_BY_OTHERS =
      Pattern.compile(".*(Mock|Spy|Inject|Autowired).*");

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    if (standsDown(context)) {
      return;
    }
    Scopes.ofStartingClass(context).runScripts();
    SessionFields.fill(context, Scopes.of(context)::session);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (standsDown(context)) {
      return;
    }
    Scopes.of(context).beginTest();
    SessionFields.fill(context, Scopes.of(context)::session);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (context.getExecutionException().isEmpty() && Scopes.methodOf(context) == context) {
      UnmatchedSizes.refuse(context, Scopes.declaredOn(context));
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == SparkSession.class
        && Arrays.stream(parameter.getParameter().getAnnotations())
            .noneMatch(
                annotation ->
                    SUPPLIED_BY_OTHERS
                        .matcher(annotation.annotationType().getSimpleName())
                        .matches());
  }

  @Override
  public SparkSession resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getDeclaringExecutable() instanceof Constructor
        ? Scopes.beforeConstructor(context).session()
        : Scopes.of(context).session();
  }

  // Only an interceptor runs on the thread that @Timeout gives a method.

  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> call,
      ExtensionContext context)
      throws Throwable {
    return inScope(invocation, context, Scopes::ofConstructor);
  }

  @Override
  public void interceptBeforeAllMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context, Scopes::of);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    asTest(invocation, context);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    asTest(invocation, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    asTest(invocation, context);
  }

  @Override
  public <T> T interceptTestFactoryMethod(
      Invocation<T> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Throwable {
    return asTest(invocation, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext call, ExtensionContext context)
      throws Throwable {
    asTest(invocation, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    asTest(invocation, context);
  }

  @Override
  public void interceptAfterAllMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    SessionFields.fill(context, () -> Scopes.of(context).session());
    inScope(invocation, context, Scopes::of);
  }

  private static <T> T asTest(Invocation<T> invocation, ExtensionContext context) throws Throwable {
    if (standsDown(context)) {
      T result = invocation.proceed();
      UnmatchedSizes.noteRun(context, true);
      return result;
    }
    CurrentTest test =
        CurrentTest.begin(
            CurrentTest.Identity.of(context), Scopes.runOf(context).settings(), Scopes.of(context));
    T result;
    try {
      result = Scopes.of(context).call(invocation::proceed);
    } catch (Throwable failure) {
      UnmatchedSizes.noteRun(context, false);
      List<AssertionError> postponed = test.end();
      // An aborted test must not swallow a missing baseline.
      if (failure instanceof org.opentest4j.TestAbortedException) {
        BaselineRun.throwTogether(postponed);
      }
      postponed.forEach(failure::addSuppressed);
      throw Winutils.explain(failure);
    }
    UnmatchedSizes.noteRun(context, !test.hadUnmetCheck());
    BaselineRun.throwTogether(test.end());
    return result;
  }

  private static <T> T inScope(
      Invocation<T> invocation, ExtensionContext context, Function<ExtensionContext, Scope> scope)
      throws Throwable {
    return standsDown(context)
        ? invocation.proceed()
        : scope.apply(context).call(invocation::proceed);
  }

  private static boolean standsDown(ExtensionContext context) {
    return Stream.iterate(
            context, step -> step.getParent().isPresent(), step -> step.getParent().orElseThrow())
        .flatMap(step -> step.getTestClass().stream())
        .findFirst()
        .filter(GuardSettings::bringsItsOwnSpark)
        .isPresent();
  }
}
