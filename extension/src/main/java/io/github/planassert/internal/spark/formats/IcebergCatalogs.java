package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.files.FixtureFiles;
import io.github.planassert.internal.spark.files.Scratch;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes each Iceberg catalog of a session a folder of that session's. */
public final class IcebergCatalogs {
  public static final String NAMED = "org.apache.iceberg.spark.SparkCatalog";
  public static final String OF_SESSION = "org.apache.iceberg.spark.SparkSessionCatalog";

  private static final Pattern PLACE = Pattern.compile(Catalogs.KEY + "\\.(warehouse|hadoop\\..*)");
  private static final Pattern REMOTE_TYPE = Pattern.compile("(?i)rest|glue|jdbc|nessie|bigquery");

  /** Iceberg sets these up by itself, for tables that code reads and writes by path. */
  private static final Pattern FOR_PATHS =
      Pattern.compile(".*\\.default_(iceberg|cache_iceberg|rewrite_catalog)");

  /** The options that say how tables behave, and nothing about where they are. */
  private static final Pattern KEPT =
      Pattern.compile(
          "(default-namespace|cache[^=]*|use-nullable-query-schema|[^=]*-enabled|(table|view)-(default|override)\\.(?![^=]*(path|impl|location)=)[^=]*)=[^/:]*");

  private IcebergCatalogs() {}

  /** Refuses a catalog on a server that a test names itself, since it would not get that one. */
  public static void refuseRemote(Map<String, String> stated) {
    for (String key : stated.keySet()) {
      Matcher start = Catalogs.KEY.matcher(key);
      if (!start.lookingAt()) {
        continue;
      }
      String catalog = start.group();
      String type = stated.getOrDefault(catalog + ".type", "");
      boolean remote =
          REMOTE_TYPE.matcher(type).matches()
              || isIcebergsRemote(stated.getOrDefault(catalog + ".catalog-impl", ""))
              || (type.equalsIgnoreCase("hive") && stated.containsKey(catalog + ".uri"))
              || (type.equalsIgnoreCase("hadoop")
                  && stated.containsKey(catalog + ".warehouse")
                  && localWarehouse(catalog, stated).isEmpty());
      if (remote && baseOf(stated.getOrDefault(catalog, NAMED)).isPresent()) {
        throw new IllegalArgumentException(
            catalog
                + " is refused: tests never connect to an Iceberg catalog elsewhere, so that they cannot change its tables. Set "
                + catalog
                + ".type=hadoop with a local warehouse or none, and create the tables in a setup script.");
      }
    }
  }

  public static boolean isPlace(String key) {
    return key.startsWith(Sessions.CATALOGS) && PLACE.matcher(key).matches();
  }

  /** The class of Iceberg's own that a catalog's class is or extends. */
  static Optional<String> baseOf(String className) {
    return Stream.of(NAMED, OF_SESSION)
        .filter(base -> Catalogs.isOrExtends(className, base))
        .findFirst();
  }

  /** Whether the settings keep the catalog in planassert's own folder. */
  public static boolean isConfined(String catalog, Map<String, String> settings) {
    return baseOf(settings.getOrDefault(catalog, "")).isPresent()
        && isFolder(catalog, settings)
        && Scratch.holds(settings.getOrDefault(catalog + ".warehouse", ""));
  }

  /**
   * The settings with each Iceberg catalog in the session's folder. A session must have them before
   * it first uses a catalog, which is when Spark reads its options.
   *
   * @param localMaster whether the executors have this jar
   */
  public static Map<String, String> confined(
      Map<String, String> settings, FixtureFiles files, boolean localMaster) {
    Map<String, String> confined = new HashMap<>(settings);
    settings.forEach(
        (key, value) -> {
          if (Catalogs.KEY.matcher(key).matches()
              && !FOR_PATHS.matcher(key).matches()
              && baseOf(value).isPresent()
              && !isOfTheTestsMaking(key, settings)) {
            confined.keySet().removeIf(option -> option.startsWith(key + "."));
            confined.putAll(keptOptions(key, settings));
            confined.putAll(placesOf(key, settings, files, localMaster));
          }
        });
    return confined;
  }

  /** Iceberg's own class on a folder, which is copied if it is the application's. */
  static Map<String, String> standInFor(String catalog, Map<String, String> application) {
    if (FOR_PATHS.matcher(catalog).matches()) {
      return Map.of();
    }
    Map<String, String> local = keptOptions(catalog, application);
    local.put(catalog, baseOf(application.getOrDefault(catalog, NAMED)).orElseThrow());
    if (isFolder(catalog, application) && localWarehouse(catalog, application).isPresent()) {
      local.put(catalog + ".type", "hadoop");
      local.put(catalog + ".warehouse", application.getOrDefault(catalog + ".warehouse", ""));
    }
    return local;
  }

  private static Map<String, String> keptOptions(String catalog, Map<String, String> settings) {
    Map<String, String> kept = new HashMap<>(settings);
    kept.entrySet()
        .removeIf(
            option ->
                !option.getKey().startsWith(catalog + ".")
                    || !KEPT.matcher(
                            option.getKey().substring(catalog.length() + 1)
                                + "="
                                + option.getValue())
                        .matches());
    return kept;
  }

  private static Map<String, String> placesOf(
      String catalog, Map<String, String> settings, FixtureFiles files, boolean localMaster) {
    URI warehouse =
        localWarehouse(catalog, settings)
            .filter(unused -> isFolder(catalog, settings))
            .map(files::copy)
            .orElseGet(() -> files.folder().resolve(catalog).toUri());
    Map<String, String> places = new HashMap<>();
    places.put(catalog + ".type", "hadoop");
    places.put(catalog + ".warehouse", new org.apache.hadoop.fs.Path(warehouse).toString());
    // Other executors do not have this jar, and failing there is better than writing to an
    // original.
    if (localMaster || files.hasOriginals()) {
      ConfinedFileSystem.open(files);
      places.put(catalog + ".hadoop.fs.file.impl", ConfinedFileSystem.class.getName());
      places.put(catalog + ".hadoop.fs.file.impl.disable.cache", "true");
      places.put(catalog + ".hadoop." + ConfinedFileSystem.FOLDER, files.folder().toString());
    }
    return places;
  }

  private static boolean isFolder(String catalog, Map<String, String> settings) {
    String implementation = settings.getOrDefault(catalog + ".catalog-impl", "");
    return implementation.endsWith(".HadoopCatalog")
        || (implementation.isEmpty() && "hadoop".equalsIgnoreCase(settings.get(catalog + ".type")));
  }

  /** One in memory, or a class that the test names itself. An application's never gets here. */
  private static boolean isOfTheTestsMaking(String catalog, Map<String, String> settings) {
    String implementation = settings.getOrDefault(catalog + ".catalog-impl", "");
    return !implementation.isEmpty()
        && !isFolder(catalog, settings)
        && !isIcebergsRemote(implementation);
  }

  private static Optional<URI> localWarehouse(String catalog, Map<String, String> settings) {
    return Optional.ofNullable(settings.get(catalog + ".warehouse"))
        .filter(given -> !given.isBlank())
        .map(given -> new org.apache.hadoop.fs.Path(given).toUri())
        .filter(FixtureFiles::isLocal);
  }

  private static boolean isIcebergsRemote(String implementation) {
    return implementation.strip().startsWith("org.apache.iceberg.")
        && !implementation.matches(".*\\.(Hadoop|InMemory)Catalog");
  }
}
