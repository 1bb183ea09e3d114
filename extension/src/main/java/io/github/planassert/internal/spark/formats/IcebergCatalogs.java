package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.files.FixtureFiles;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Makes each Iceberg catalog of a session a folder of that session's. */
public final class IcebergCatalogs {
  private static final String ANY = Pattern.quote(Sessions.CATALOGS) + "[^.]+";
  private static final Pattern CATALOG = Pattern.compile(ANY);
  private static final Pattern PLACE = Pattern.compile(ANY + "\\.(warehouse|hadoop\\..*)");
  private static final Pattern IMPLEMENTATION = Pattern.compile(ANY + "\\.catalog-impl");
  private static final Pattern REMOTE_TYPE = Pattern.compile("(?i)rest|glue|jdbc|nessie|bigquery");

  /** Iceberg sets these up by itself, for tables that code reads and writes by path. */
  private static final Pattern FOR_PATHS =
      Pattern.compile(".*\\.default_(iceberg|cache_iceberg|rewrite_catalog)");

  /** The options that say how tables behave, and nothing about where they are. */
  private static final Pattern KEPT =
      Pattern.compile(
          "default-namespace|cache.*|use-nullable-query-schema|.*-enabled|(table|view)-(default|override)\\.(?!.*(path|impl)$).*");

  private IcebergCatalogs() {}

  /** Refuses a catalog on a server that a test names itself, since it would not get that one. */
  public static void refuseRemote(Map<String, String> stated) {
    for (String key : stated.keySet()) {
      Matcher start = CATALOG.matcher(key);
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
      if (remote && isIceberg(stated.getOrDefault(catalog, "org.apache.iceberg."))) {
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

  /** An application's own kind of catalog may connect to anything. */
  public static boolean namesImplementation(Map.Entry<String, String> setting) {
    return IMPLEMENTATION.matcher(setting.getKey()).matches()
        && !setting.getValue().endsWith(".HadoopCatalog");
  }

  /** Must run before the session first uses a catalog, which is when Spark reads its options. */
  public static void confine(SparkSession session, FixtureFiles files) {
    Map<String, String> settings = Sessions.settings(session);
    settings.forEach(
        (key, value) -> {
          if (isIceberg(value)
              && CATALOG.matcher(key).matches()
              && !FOR_PATHS.matcher(key).matches()) {
            confine(key, settings, session, files);
          }
        });
  }

  private static void confine(
      String catalog, Map<String, String> settings, SparkSession session, FixtureFiles files) {
    SQLConf conf = Sessions.conf(session);
    String implementation = settings.getOrDefault(catalog + ".catalog-impl", "");
    boolean isFolder =
        implementation.endsWith(".HadoopCatalog")
            || (implementation.isEmpty()
                && "hadoop".equalsIgnoreCase(settings.get(catalog + ".type")));
    if (!isFolder && !implementation.isEmpty() && !isIcebergsRemote(implementation)) {
      // One in memory, or of the test's own making.
      return;
    }
    URI warehouse =
        localWarehouse(catalog, settings)
            .filter(unused -> isFolder)
            .map(files::copy)
            .orElseGet(() -> files.folder().resolve(catalog).toUri());
    settings.keySet().stream()
        .filter(
            key ->
                key.startsWith(catalog + ".")
                    && !KEPT.matcher(key.substring(catalog.length() + 1)).matches())
        .forEach(conf::unsetConf);
    conf.setConfString(catalog + ".type", "hadoop");
    conf.setConfString(catalog + ".warehouse", new org.apache.hadoop.fs.Path(warehouse).toString());
    // Other executors do not have this jar, and failing there is better than writing to an
    // original.
    if (session.sparkContext().isLocal() || files.hasOriginals()) {
      ConfinedFileSystem.open(files);
      conf.setConfString(catalog + ".hadoop.fs.file.impl", ConfinedFileSystem.class.getName());
      conf.setConfString(catalog + ".hadoop.fs.file.impl.disable.cache", "true");
      conf.setConfString(
          catalog + ".hadoop." + ConfinedFileSystem.FOLDER, files.folder().toString());
    }
  }

  private static Optional<URI> localWarehouse(String catalog, Map<String, String> settings) {
    return Optional.ofNullable(settings.get(catalog + ".warehouse"))
        .filter(given -> !given.isBlank())
        .map(given -> new org.apache.hadoop.fs.Path(given).toUri())
        .filter(FixtureFiles::isLocal);
  }

  private static boolean isIceberg(String className) {
    return className.strip().startsWith("org.apache.iceberg.");
  }

  private static boolean isIcebergsRemote(String implementation) {
    return isIceberg(implementation) && !implementation.matches(".*\\.(Hadoop|InMemory)Catalog");
  }
}
