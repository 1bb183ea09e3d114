package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.files.Scratch;
import java.net.URL;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** The settings that tie Hive to the embedded metastore, whatever else names one. */
public final class HiveSettings {
  private static final String HIVE_CONF = "org.apache.hadoop.hive.conf.HiveConf";
  private static final String URL = "jdbc:derby:memory:planassert;create=true";
  private static final String DRIVER = "org.apache.derby.jdbc.EmbeddedDriver";

  /** Spark hands on to Hive the keys with these prefixes too. */
  private static final Pattern PREFIX = Pattern.compile("^spark\\.(hadoop\\.|(?=hive\\.))");

  /** What says where a metastore is, or adds code that hears of every change to it. */
  private static final Pattern METASTORE =
      Pattern.compile(
          "(?i)(javax\\.jdo\\.|datanucleus\\.connection(?!pool)|aws\\.glue\\.).*"
              + "|(hive\\.)?metastore\\.(thrift\\.)?uris"
              + "|hive\\.i?metastore.*(factory\\.class|rawstore\\.impl|listeners?|hooks?|warehouse\\.dir|sasl\\.enabled|glue\\..*)");

  private static final Path HOME = Scratch.newFolder("hive");

  private HiveSettings() {}

  public static boolean namesMetastore(String key) {
    return METASTORE.matcher(PREFIX.matcher(key).replaceFirst("")).matches();
  }

  /** Whether the setting picks the Hive client that fits a production metastore. */
  public static boolean choosesClient(String key) {
    return key.startsWith("spark.sql.hive.metastore.");
  }

  /** Covers the sessions that others build on the context too. System properties reach its conf. */
  public static void confine(SparkConf conf) {
    Sessions.settings(conf).keySet().stream()
        .filter(HiveSettings::namesMetastore)
        .forEach(conf::remove);
    if (SparkObject.findClass(HIVE_CONF).isPresent()) {
      embedded().forEach((key, value) -> conf.set("spark.hadoop." + key, value));
    }
  }

  /** For a session. They override {@code hive-site.xml}, system properties and the context. */
  public static Map<String, String> of(SparkContext context, String warehouse) {
    Map<String, String> settings = new HashMap<>();
    Stream.of(
            context.hadoopConfiguration().getPropsWithPrefix("").keySet(),
            Sessions.settings(context.getConf()).keySet(),
            System.getProperties().stringPropertyNames())
        .flatMap(Set::stream)
        .filter(HiveSettings::namesMetastore)
        .map(key -> PREFIX.matcher(key).replaceFirst(""))
        .forEach(key -> settings.put(key, defaultOf(key)));
    settings.putAll(embedded());
    settings.put("hive.metastore.warehouse.dir", warehouse);
    return settings;
  }

  /** Also keeps everything that Hive and Derby write out of the working directory. */
  private static Map<String, String> embedded() {
    System.getProperties()
        .putIfAbsent("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
    return Map.ofEntries(
        Map.entry("hive.metastore.uris", ""),
        Map.entry("javax.jdo.option.ConnectionURL", URL),
        Map.entry("javax.jdo.option.ConnectionDriverName", DRIVER),
        Map.entry("javax.jdo.option.ConnectionUserName", "APP"),
        Map.entry("hive.metastore.schema.verification", "false"),
        Map.entry("datanucleus.schema.autoCreateAll", "true"),
        Map.entry("hive.exec.scratchdir", HOME.resolve("scratch").toUri().toString()),
        Map.entry("hive.exec.local.scratchdir", HOME.resolve("local").toString()),
        Map.entry("hive.downloaded.resources.dir", HOME.resolve("resources").toString()));
  }

  private static String defaultOf(String key) {
    // DataNucleus has a name of its own for each javax.jdo option.
    String name = key.replaceFirst("(?i)^datanucleus\\.connection", "javax.jdo.option.Connection");
    return embedded().entrySet().stream()
        .filter(own -> own.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(
            () ->
                Arrays.stream(SparkObject.requireClass(HIVE_CONF + "$ConfVars").getEnumConstants())
                    .filter(known -> known.toString().equalsIgnoreCase(name))
                    .findFirst()
                    .flatMap(known -> SparkObject.of(known).find("getDefaultValue"))
                    .map(SparkObject::toString))
        .orElse("");
  }
}
