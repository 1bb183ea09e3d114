package io.github.planassert.internal.spark.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.SparkVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.apache.spark.SparkContext;

/** Makes a plain JVM fit to run Spark. */
final class JvmSetup {

  /** Without these Spark 3.5 does not start, and no Spark collects a date or uses Kryo. */
  private static final List<String> ESSENTIAL =
      List.of("java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar");

  private JvmSetup() {}

  /** Must precede Spark's first start: Spark 3.5 never recovers from one that failed. */
  static void prepare() {
    requireSupportedJava(Runtime.version().feature());
    openPackages();
    nameHost();
  }

  /** Spark looks up the machine's name in a static initializer, which cannot be tried twice. */
  private static void nameHost() {
    try {
      InetAddress.getLocalHost();
    } catch (UnknownHostException unresolved) {
      if (System.getenv("SPARK_LOCAL_IP") == null
          && System.getenv("SPARK_LOCAL_HOSTNAME") == null) {
        SparkObject.module("org.apache.spark.util.Utils").run("setCustomHostname", "localhost");
      }
    }
  }

  static void requireSupportedJava(int java) {
    if (java >= 23 && !SparkVersion.isAtLeast(4, 2)) {
      throw new IllegalStateException(
          "Spark "
              + SparkVersion.text()
              + " cannot run on Java "
              + java
              + ": its Hadoop calls Subject.getSubject, which Java no longer supports. Run the tests on Java 17"
              + (SparkVersion.isAtLeast(4, 0) ? " or 21" : "")
              + ", or use Spark 4.2 or later.");
    }
  }

  /** A suite with its own Spark may need none of them, and else Spark names the one it lacks. */
  static void openPackagesIfAllowed() {
    try {
      openPackages();
    } catch (IllegalStateException attachForbidden) {
      // The suite runs as it would without planassert.
    }
  }

  /** Those of the flags that the plugins give. */
  static List<String> packages() {
    try (InputStream flags = requireNonNull(JvmSetup.class.getResourceAsStream("jvm.flags"))) {
      return Pattern.compile("--add-opens=java\\.base/([\\w.]+)")
          .matcher(new String(flags.readAllBytes(), UTF_8))
          .results()
          .map(flag -> flag.group(1))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static synchronized void openPackages() {
    Module base = Object.class.getModule();
    Module spark = SparkContext.class.getModule();
    if (ESSENTIAL.stream().allMatch(name -> base.isOpen(name, spark))) {
      return;
    }
    List<String> packages = packages().stream().filter(base.getPackages()::contains).toList();
    Map<String, Set<Module>> opens =
        packages.stream().collect(toMap(name -> name, name -> Set.of(spark)));
    try {
      ByteBuddyAgent.install().redefineModule(base, Set.of(), Map.of(), opens, Set.of(), Map.of());
    } catch (IllegalStateException attachForbidden) {
      throw new IllegalStateException(
          "Spark needs packages of the JDK that are closed, and this JVM does not let planassert attach an agent to open them. Add these flags to the test JVM (Maven: argLine, Gradle: jvmArgs):\n"
              + packages.stream()
                  .map(name -> "  --add-opens=java.base/" + name + "=ALL-UNNAMED")
                  .collect(joining("\n")),
          attachForbidden);
    }
  }
}
