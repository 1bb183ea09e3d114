package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Sessions;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows which catalogs can be kept local, and what stands for the others. */
public final class Catalogs {
  public static final String SESSION = Sessions.CATALOGS + "spark_catalog";
  public static final String DELTA = "org.apache.spark.sql.delta.catalog.DeltaCatalog";

  /** The setting that names a catalog's class. Those of its options start alike. */
  static final Pattern KEY = Pattern.compile(Pattern.quote(Sessions.CATALOGS) + "[^.]+");

  private Catalogs() {}

  /** Whether the setting only refuses a catalog, and so yields to any that provides it. */
  public static boolean isRefusal(String value) {
    return value.equals(EmptyCatalog.class.getName());
  }

  /**
   * The settings of a local catalog for each of an application's. No class of the application's own
   * is among them, since a subclass may connect to anything.
   */
  public static Map<String, String> standInsFor(Map<String, String> application) {
    Map<String, String> local = new HashMap<>();
    application.forEach(
        (key, className) -> {
          // A system property is the test's own statement.
          if (KEY.matcher(key).matches() && System.getProperty(key) == null) {
            local.putAll(standInFor(key, className, application));
          }
        });
    return local;
  }

  /** The settings, less each catalog that could keep a table outside planassert's folder. */
  public static Map<String, String> onlyOurs(Map<String, String> settings) {
    Map<String, String> ours = new HashMap<>(settings);
    settings.forEach(
        (key, className) -> {
          if (!KEY.matcher(key).matches()) {
            return;
          }
          if (IcebergCatalogs.isConfined(key, settings)) {
            ours.put(key, IcebergCatalogs.baseOf(className).orElseThrow());
          } else if (className.equals(SnapshotCatalog.class.getName())) {
            ours.put(key, className);
          } else if (isOrExtends(className, DELTA)) {
            ours.put(key, DELTA);
          } else {
            ours.remove(key);
          }
        });
    ours.remove("spark.sql.defaultCatalog");
    return ours;
  }

  private static Map<String, String> standInFor(
      String catalog, String className, Map<String, String> application) {
    if (IcebergCatalogs.baseOf(className).isPresent()) {
      return IcebergCatalogs.standInFor(catalog, application);
    }
    if (catalog.equals(SESSION)) {
      return isOrExtends(className, DELTA) ? Map.of(catalog, DELTA) : Map.of();
    }
    return Map.of(catalog, EmptyCatalog.class.getName());
  }

  /** Loads the class without running any of its code. */
  static boolean isOrExtends(String className, String base) {
    try {
      Class<?> type =
          Class.forName(className.strip(), false, Thread.currentThread().getContextClassLoader());
      return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
          .anyMatch(parent -> parent.getName().equals(base));
    } catch (ClassNotFoundException | LinkageError absent) {
      return className.strip().equals(base);
    }
  }
}
