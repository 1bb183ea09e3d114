package io.github.planassert.internal.run;

import io.github.planassert.SqlFileTest;
import io.github.planassert.internal.baseline.BaselineName;
import io.github.planassert.internal.text.TextFiles;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells from the classes whether a baseline still has a test: a run may have filtered it out. */
final class ObsoleteBaselines {
  private final Map<String, Optional<Class<?>>> classes = new HashMap<>();
  private final Map<Method, Set<String>> sqlFiles = new HashMap<>();

  private final List<Path> otherTests;

  ObsoleteBaselines(RunSettings settings) {
    otherTests = settings.otherTests();
  }

  boolean hasNoTest(String path) {
    // A name that was cut short cannot be traced back.
    if (path.matches(".*~\\p{XDigit}{8}(/.*|\\.plan)")) {
      return false;
    }
    BaselineName name = BaselineName.ofPath(path).orElse(null);
    Class<?> type =
        name == null
            ? null
            : classes.computeIfAbsent(name.className(), ObsoleteBaselines::load).orElse(null);
    if (name != null && type == null) {
      return !belongsToAnotherTask(name.className());
    }
    if (name == null || type == null) {
      return true;
    }
    String method = name.method();
    try {
      return !method.equals(GuardedBaseline.OF_CLASS)
          && hierarchyOf(type)
              .flatMap(own -> Arrays.stream(own.getDeclaredMethods()))
              .noneMatch(own -> own.getName().equals(method) && makes(own, type, name.name()));
    } catch (LinkageError cannotBeLoaded) {
      return false;
    }
  }

  private boolean belongsToAnotherTask(String className) {
    String file = className.replaceFirst("\\$.*", "").replace('.', '/');
    return otherTests.stream()
        .anyMatch(
            folder ->
                Stream.of(".class", ".java", ".kt", ".scala", ".groovy")
                    .anyMatch(ending -> Files.exists(TextFiles.in(folder, file + ending))));
  }

  private boolean makes(Method method, Class<?> type, String name) {
    return Declarations.carriers(method).stream()
        .map(carrier -> carrier.getDeclaredAnnotation(SqlFileTest.class))
        .filter(Objects::nonNull)
        .findFirst()
        .map(
            annotation -> {
              try {
                Set<String> files =
                    sqlFiles.computeIfAbsent(
                        method, unused -> SqlFiles.of(annotation, type).keySet());
                return files.contains(name)
                    || files.stream().anyMatch(file -> name.startsWith(file + "."));
              } catch (IllegalArgumentException folderIsGone) {
                return false;
              }
            })
        .orElse(true);
  }

  /** A nested class may be inherited, and then has no binary name under the class that runs it. */
  private static Optional<Class<?>> load(String name) {
    try {
      return Optional.of(
          Class.forName(name, false, Thread.currentThread().getContextClassLoader()));
    } catch (ClassNotFoundException | LinkageError absent) {
      int nested = name.lastIndexOf('$');
      return nested < 0
          ? Optional.empty()
          : load(name.substring(0, nested)).stream()
              .flatMap(ObsoleteBaselines::hierarchyOf)
              .<Class<?>>flatMap(outer -> Arrays.stream(outer.getDeclaredClasses()))
              .filter(inner -> inner.getSimpleName().equals(name.substring(nested + 1)))
              .findFirst();
    }
  }

  private static Stream<Class<?>> hierarchyOf(Class<?> type) {
    return Stream.concat(
        Stream.of(type),
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
            .flatMap(ObsoleteBaselines::hierarchyOf));
  }
}
