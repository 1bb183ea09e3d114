package io.github.planassert.internal.run;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.TableSizes;
import io.github.planassert.internal.spark.formats.Catalogs;
import io.github.planassert.internal.spark.formats.IcebergCatalogs;
import io.github.planassert.internal.spark.session.ApplicationSettings;
import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.spark.session.SparkSettings;
import io.github.planassert.internal.spark.session.SqlScript;
import io.github.planassert.internal.spark.sizes.DeclaredSizes;
import io.github.planassert.internal.spark.sizes.SizeList;
import io.github.planassert.internal.spark.snapshot.Snapshot;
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
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** Reads and validates what the annotations on a class or method say about its session. */
public final class Declarations {
  private final Class<?> testClass;
  private final Map<String, String> settings = new HashMap<>();
  private final Set<Map.Entry<String, String>> withheld = new HashSet<>();
  private final Set<String> leftOut = new TreeSet<>();
  private final List<List<SizeList>> sizes = new ArrayList<>();
  private final List<Snapshot> snapshots = new ArrayList<>();
  private final List<Snapshot> sizeFiles = new ArrayList<>();
  private final Map<String, SqlScript> scripts = new LinkedHashMap<>();

  private Declarations(Class<?> testClass) {
    this.testClass = testClass;
  }

  public static Scope.Setup on(AnnotatedElement element, Class<?> testClass) {
    Declarations declarations = new Declarations(testClass);
    List<AnnotatedElement> nearestFirst = carriers(element);
    for (int i = nearestFirst.size() - 1; i >= 0; i--) {
      AnnotatedElement carrier = nearestFirst.get(i);
      try {
        declarations.read(carrier);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(nameOf(carrier) + ": " + e.getMessage(), e);
      }
    }
    declarations.tellWhatIsLeftOut();
    return new Scope.Setup(
        declarations.settings,
        declarations.withheld,
        new DeclaredSizes(declarations.sizes),
        declarations.snapshots,
        declarations.sizeFiles,
        List.copyOf(declarations.scripts.values()));
  }

  /** What annotations say about the session of an element that lies within others. */
  public enum Session {
    NONE,
    /** Only a size implies it. */
    IMPLIED,
    STATED
  }

  public static Session sessionFor(List<AnnotatedElement> levels) {
    List<AnnotatedElement> stating =
        levels.stream()
            .flatMap(level -> carriers(level).stream())
            .filter(carrier -> carrier.getDeclaredAnnotation(SparkLocal.class) != null)
            .toList();
    return stating.isEmpty()
        ? Session.NONE
        : List.of(TableSize.class, TableSize.Several.class, TableSizes.class).containsAll(stating)
            ? Session.IMPLIED
            : Session.STATED;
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
    List<SizeList> own =
        new ArrayList<>(SizeDeclarations.on(carrier, testClass, this::addSizeFile));
    SparkLocal annotation = carrier.getDeclaredAnnotation(SparkLocal.class);
    if (annotation != null) {
      if (!annotation.catalog().isEmpty()) {
        own.addAll(readSnapshot(annotation.catalog()));
      }
      readSession(annotation);
    }
    if (!own.isEmpty()) {
      sizes.add(0, own);
    }
  }

  private void addSizeFile(Snapshot file) {
    sizeFiles.add(0, file);
    settings.putAll(file.settingsBesideSizes());
  }

  private List<SizeList> readSnapshot(String location) {
    SizeDeclarations.Parsed file =
        SizeDeclarations.parse(location, Locations.find(location, testClass));
    Snapshot snapshot = file.snapshot();
    if (snapshot.definitions().isEmpty() && snapshot.paths().isEmpty()) {
      throw new IllegalArgumentException(
          location
              + " has sizes, but no table's columns. Write it with Sizes.export, or name it in @TableSizes.");
    }
    snapshots.add(0, snapshot);
    sizeFiles.add(0, snapshot);
    snapshot.connectorSettings().forEach(settings::putIfAbsent);
    settings.putAll(snapshot.settingsBesideTables());
    return file.asSnapshot();
  }

  private void readSession(SparkLocal annotation) {
    for (Class<? extends Consumer<SparkConf>> code : annotation.configuredBy()) {
      readApplication(code);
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

  private void readApplication(Class<? extends Consumer<SparkConf>> code) {
    ApplicationSettings application = ApplicationSettings.of(instantiate(code));
    application
        .taken()
        .forEach(
            (key, value) -> {
              if (!Catalogs.isRefusal(value) || !settings.containsKey(key)) {
                set(key, value);
              }
            });
    withheld.addAll(application.withheld());
    leftOut.addAll(application.leftOut());
  }

  private void tellWhatIsLeftOut() {
    leftOut.removeIf(key -> settings.containsKey(key) || System.getProperty(key) != null);
    if (!leftOut.isEmpty()) {
      Notices.once(
          "these settings from configuredBy may name an outside place or service, so tests do not get them: "
              + String.join(", ", leftOut)
              + ". To use one, state it in the conf of @SparkLocal.");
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
