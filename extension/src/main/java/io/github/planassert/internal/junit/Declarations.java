package io.github.planassert.internal.junit;

import static java.util.Comparator.comparing;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.TableSizes;
import io.github.planassert.internal.spark.bridge.ByteSizes;
import io.github.planassert.internal.spark.formats.IcebergCatalogs;
import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.spark.session.SparkSettings;
import io.github.planassert.internal.spark.session.SqlScript;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.SizesFile;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.plan.PlannerSettings;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** Reads and validates what the annotations on a class or method say about its session. */
final class Declarations {
  private final Class<?> testClass;
  private final Map<String, String> settings = new HashMap<>();
  private final List<DeclaredSize> sizes = new ArrayList<>();
  private final Map<String, SqlScript> scripts = new LinkedHashMap<>();

  private Declarations(Class<?> testClass) {
    this.testClass = testClass;
  }

  static Scope.Setup on(AnnotatedElement element, Class<?> testClass) {
    Declarations declarations = new Declarations(testClass);
    List<AnnotatedElement> nearestFirst = carriers(element);
    for (int i = nearestFirst.size() - 1; i >= 0; i--) {
      AnnotatedElement carrier = nearestFirst.get(i);
      try {
        declarations.read(carrier);
      } catch (IllegalArgumentException e) {
        throw new ExtensionConfigurationException(nameOf(carrier) + ": " + e.getMessage(), e);
      }
    }
    return new Scope.Setup(
        declarations.settings, declarations.sizes, List.copyOf(declarations.scripts.values()));
  }

  /** Everything whose annotations apply to the element, nearest first. */
  static List<AnnotatedElement> carriers(AnnotatedElement element) {
    List<AnnotatedElement> found = new ArrayList<>();
    collect(element, found);
    return found;
  }

  /** The element, the annotations on it, then its interfaces and its superclass in the same way. */
  private static void collect(AnnotatedElement element, List<AnnotatedElement> found) {
    if (found.contains(element)
        || (element instanceof Class<?> type && type.getName().startsWith("java."))) {
      return;
    }
    found.add(element);
    for (Annotation annotation : element.getDeclaredAnnotations()) {
      collect(annotation.annotationType(), found);
    }
    if (element instanceof Class<?> type) {
      Stream.concat(Arrays.stream(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()))
          .forEach(parent -> collect(parent, found));
    }
  }

  /** Called farthest first, so that what is read later overrides. */
  private void read(AnnotatedElement carrier) {
    Optional.ofNullable(carrier.getDeclaredAnnotation(SparkLocal.class))
        .ifPresent(this::readSession);
    for (TableSizes files : carrier.getDeclaredAnnotationsByType(TableSizes.class)) {
      if (files.value().length == 0) {
        throw new IllegalArgumentException("@TableSizes names no file.");
      }
      for (String file : files.value()) {
        declare(SizesFile.parse(file, TextFiles.read(Locations.find(file, testClass))), file);
      }
    }
    declare(
        Arrays.stream(carrier.getDeclaredAnnotationsByType(TableSize.class))
            .map(Declarations::sizeOf)
            .toList(),
        "@TableSize");
  }

  private void readSession(SparkLocal annotation) {
    for (Class<? extends Consumer<SparkConf>> code : annotation.configuredBy()) {
      SparkSettings.collect(instantiate(code)).forEach(this::set);
    }
    Map<String, String> stated = new HashMap<>();
    for (String entry : annotation.conf()) {
      String[] parts = entry.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank()) {
        throw new IllegalArgumentException(
            "the conf entry \"" + entry + "\" must have the form key=value.");
      }
      set(parts[0].strip(), parts[1].strip());
      stated.put(parts[0].strip(), parts[1].strip());
    }
    IcebergCatalogs.refuseRemote(stated);
    if (!annotation.autoBroadcastJoinThreshold().isEmpty()) {
      set(PlannerSettings.THRESHOLD_KEY, annotation.autoBroadcastJoinThreshold());
    }
    if (!annotation.adaptiveAutoBroadcastJoinThreshold().isEmpty()) {
      set(PlannerSettings.ADAPTIVE_THRESHOLD_KEY, annotation.adaptiveAutoBroadcastJoinThreshold());
    }
    if (annotation.shufflePartitions() != Integer.MIN_VALUE) {
      set("spark.sql.shuffle.partitions", String.valueOf(annotation.shufflePartitions()));
    }
    if (annotation.adaptive().length > 1) {
      throw new IllegalArgumentException("adaptive takes one value, true or false.");
    }
    for (boolean adaptive : annotation.adaptive()) {
      set(PlannerSettings.Feature.ADAPTIVE.key(), String.valueOf(adaptive));
    }
    for (String script : annotation.setup()) {
      scripts.computeIfAbsent(
          script, name -> new SqlScript(name, TextFiles.read(Locations.find(name, testClass))));
    }
  }

  private void set(String key, String value) {
    try {
      SparkSettings.validate(key, value);
    } catch (IllegalArgumentException e) {
      String form =
          key.endsWith("Threshold")
              ? " Write a whole number with a unit, such as 10MB, or -1 for no broadcasts."
              : "";
      throw new IllegalArgumentException(
          key + "=" + value + " is refused. " + String.valueOf(e.getMessage()).strip() + form, e);
    }
    settings.put(key, value);
  }

  private void declare(List<DeclaredSize> declared, String place) {
    Set<String> names = new HashSet<>();
    for (DeclaredSize size : declared) {
      if (size.table().isBlank() || !names.add(size.table().toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException(
            place
                + (size.table().isBlank()
                    ? " has a table with no name."
                    : " is ambiguous: it gives two sizes for \"" + size.table() + "\". Keep one."));
      }
    }
    // Of two names that fit one table, the longer is the more exact.
    sizes.addAll(
        0,
        declared.stream()
            .sorted(
                comparing(
                    size -> size.table().equals(DeclaredSize.ALL) ? 0 : -size.table().length()))
            .toList());
  }

  private static DeclaredSize sizeOf(TableSize annotation) {
    String place = "@TableSize of \"" + annotation.table() + "\"";
    boolean hasRows = annotation.rows() != Long.MIN_VALUE;
    if (hasRows && annotation.rows() < 0) {
      throw new IllegalArgumentException(
          place + ": rows is negative. Give a count, or leave it out.");
    }
    if (annotation.size().strip().equalsIgnoreCase("actual")) {
      if (hasRows) {
        throw new IllegalArgumentException(
            place + ": the actual data has its own rows. Leave rows out.");
      }
      return DeclaredSize.actual(annotation.table().strip());
    }
    if (annotation.table().strip().equals(DeclaredSize.ALL)) {
      throw new IllegalArgumentException(
          place + ": all tables together can only have the size \"actual\". Name each table.");
    }
    return new DeclaredSize(
        annotation.table().strip(),
        ByteSizes.parse(annotation.size(), place),
        hasRows ? annotation.rows() : null,
        Map.of());
  }

  private static Consumer<SparkConf> instantiate(Class<? extends Consumer<SparkConf>> code) {
    try {
      Constructor<? extends Consumer<SparkConf>> constructor = code.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "configuredBy cannot create "
              + code.getName()
              + " ("
              + Objects.requireNonNullElse(e.getCause(), e)
              + "). It needs a constructor without parameters, and a nested class must be static.",
          e);
    }
  }

  private static String nameOf(AnnotatedElement element) {
    return element instanceof Method method
        ? method.getDeclaringClass().getSimpleName() + "." + method.getName()
        : ((Class<?>) element).getSimpleName();
  }
}
