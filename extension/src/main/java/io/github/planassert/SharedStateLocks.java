package io.github.planassert;

import static java.util.stream.Collectors.toSet;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;

/** Keeps tests from running in parallel where they share a session field, or the Hive metastore. */
final class SharedStateLocks implements ResourceLocksProvider {
  @Override
  public Set<Lock> provideForClass(Class<?> testClass) {
    boolean hive =
        Declarations.carriers(testClass).stream()
            .flatMap(carrier -> Stream.ofNullable(carrier.getDeclaredAnnotation(SparkLocal.class)))
            .flatMap(annotation -> Arrays.stream(annotation.conf()))
            .anyMatch(entry -> entry.matches(".*catalogImplementation\\s*=\\s*hive\\s*"));
    return Stream.concat(SessionFields.shared(testClass), hive ? Stream.of("hive") : Stream.empty())
        .map(name -> new Lock("planassert " + name))
        .collect(toSet());
  }

  @Override
  public Set<Lock> provideForNestedClass(List<Class<?>> enclosing, Class<?> testClass) {
    return provideForClass(testClass);
  }
}
