package io.github.planassert.internal.junit;

import io.github.planassert.PlanGuard;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.TableSizes;
import io.github.planassert.internal.spark.guard.CodeUnderTest;
import io.github.planassert.internal.spark.guard.Guarding;
import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Reads what annotations and the run say about guarding a class or a test. */
final class GuardSettings {
  private static final Set<CodeUnderTest> FOUND = ConcurrentHashMap.newKeySet();

  private GuardSettings() {}

  /** Empty if it is not guarded. */
  static Optional<Guarding> of(ExtensionContext context) {
    RunSettings run = new RunSettings(context::getConfigurationParameter);
    List<PlanGuard> nearestFirst =
        levels(context)
            .flatMap(level -> Declarations.carriers(level.getElement().orElseThrow()).stream())
            .map(carrier -> carrier.getDeclaredAnnotation(PlanGuard.class))
            .filter(Objects::nonNull)
            .toList();
    if (nearestFirst.isEmpty() ? !run.guardsEveryTest() : !nearestFirst.get(0).enabled()) {
      return Optional.empty();
    }
    Class<?> testClass = context.getRequiredTestClass();
    List<String> packages =
        Stream.concat(
                nearestFirst.stream().map(guard -> List.of(guard.code())),
                Stream.of(run.guardedPackages()))
            .filter(names -> !names.isEmpty())
            .findFirst()
            .orElse(
                List.of(testClass.getPackageName().replaceFirst("^([^.]+\\.[^.]+)\\..*", "$1")));
    CodeUnderTest code = CodeUnderTest.of(packages, testClass);
    requireClasses(code);

    Optional<SizeDeclarations.Parsed> file =
        run.sizes()
            .map(
                location ->
                    SizeDeclarations.parse(
                        location,
                        Locations.find(
                            Files.isRegularFile(RunSettings.inModule(location))
                                ? "file:" + location
                                : location,
                            testClass)));
    DeclaredSizes annotated =
        levels(context)
            .map(level -> Scopes.declaredOn(level).sizes())
            .reduce(DeclaredSizes.NONE, DeclaredSizes::over);
    return Optional.of(
        new Guarding(
            code,
            file.map(parsed -> annotated.over(new DeclaredSizes(List.of(List.of(parsed.asFile())))))
                .orElse(annotated),
            file.map(parsed -> parsed.snapshot().settings()).orElse(Map.of())));
  }

  /**
   * Whether a guarded class has {@code @SparkLocal} only because {@code @TableSize} implies it, and
   * takes no session from it. It then keeps its own Spark.
   */
  static boolean bringsItsOwnSpark(Class<?> testClass) {
    return OWN_SPARK.get(testClass);
  }

  static boolean usesSharedSpark(Class<?> testClass) {
    return AnnotationSupport.isAnnotated(testClass, SparkLocal.class)
        && !bringsItsOwnSpark(testClass);
  }

  private static final ClassValue<Boolean> OWN_SPARK =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> testClass) {
          List<Class<?>> classes =
              Stream.<Class<?>>iterate(
                      testClass,
                      Objects::nonNull,
                      type ->
                          Modifier.isStatic(type.getModifiers()) ? null : type.getEnclosingClass())
                  .toList();
          List<Executable> code =
              classes.stream()
                  .flatMap(
                      type ->
                          Stream.concat(
                              ReflectionSupport.findMethods(
                                  type,
                                  method ->
                                      Arrays.stream(method.getAnnotations()).findAny().isPresent(),
                                  HierarchyTraversalMode.TOP_DOWN)
                                  .stream(),
                              Arrays.stream(type.getDeclaredConstructors())))
                  .<Executable>map(member -> member)
                  .toList();
          List<AnnotatedElement> carriers =
              Stream.<AnnotatedElement>concat(classes.stream(), code.stream())
                  .flatMap(element -> Declarations.carriers(element).stream())
                  .toList();
          return carriers.contains(PlanGuard.class)
              && carriers.stream()
                  .noneMatch(
                      carrier ->
                          carrier.getDeclaredAnnotation(SparkLocal.class) != null
                              && !List.of(
                                      TableSize.class, TableSize.Several.class, TableSizes.class)
                                  .contains(carrier))
              && code.stream()
                  .noneMatch(
                      member -> List.of(member.getParameterTypes()).contains(SparkSession.class))
              && classes.stream()
                  .allMatch(
                      type ->
                          AnnotationSupport.findAnnotatedFields(type, SparkLocal.Session.class)
                              .isEmpty());
        }
      };

  /** The method, then the classes around it. */
  private static Stream<ExtensionContext> levels(ExtensionContext context) {
    return Stream.iterate(
        context.getTestMethod().isPresent() ? Scopes.methodOf(context) : context,
        level -> level.getElement().isPresent(),
        level -> level.getParent().orElseThrow());
  }

  private static void requireClasses(CodeUnderTest code) {
    if (FOUND.contains(code)) {
      return;
    }
    for (String name : code.packages()) {
      // The filter on names spares loading every class.
      AtomicBoolean any = new AtomicBoolean(name.isEmpty());
      if (!any.get() && name.matches("[\\p{L}\\p{N}_$.]+")) {
        ReflectionSupport.findAllClassesInPackage(
            name,
            type -> false,
            className -> {
              any.compareAndSet(false, !any.get() && code.includes(className));
              return false;
            });
      }
      if (!any.get()) {
        throw new ExtensionConfigurationException(
            "The guard would check nothing: no class outside the tests is in the package "
                + name
                + ". Name the packages of the code under test in planassert.guard, or in @PlanGuard(code = ...).");
      }
    }
    FOUND.add(code);
  }
}
