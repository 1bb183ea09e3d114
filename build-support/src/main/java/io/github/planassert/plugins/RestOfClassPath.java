package io.github.planassert.plugins;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * Completes the class path of a JVM that Surefire forks. The JVM starts with only the archived
 * jars, since it checks an archive against the start of its class path. Surefire's own class path,
 * in the variable CLASSPATH, then follows in its own order. No class is instrumented.
 */
public final class RestOfClassPath {
  private RestOfClassPath() {}

  /** Takes a folder for a jar whose manifest lists the rest. */
  public static void premain(String folder, Instrumentation jvm) throws IOException {
    String whole = System.getenv("CLASSPATH");
    // Surefire was told to start a jar or a module, and so has its whole class path.
    if (whole == null
        || !whole.contains("surefire-booter")
        || System.getProperty("java.class.path").contains("surefire")) {
      return;
    }
    Set<String> entries =
        new LinkedHashSet<>(
            List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
    StringBuilder rest = new StringBuilder();
    for (String entry : whole.split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && entries.add(entry)) {
        rest.append(new File(entry).toURI().toASCIIString()).append(' ');
      }
    }
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, rest.toString());
    File jar = new File(folder, "rest-" + ProcessHandle.current().pid() + ".jar");
    jar.deleteOnExit();
    new JarOutputStream(Files.newOutputStream(jar.toPath()), manifest).close();
    try (JarFile file = new JarFile(jar)) {
      jvm.appendToSystemClassLoaderSearch(file);
    }
    System.setProperty("java.class.path", whole);
  }

  /** The flags that start a JVM on the jars, with this agent. */
  public static List<String> flags(List<Path> ahead, Path folder) throws URISyntaxException {
    return List.of(
        "-cp",
        ClassPathOrder.text(ahead),
        "-javaagent:"
            + Path.of(
                RestOfClassPath.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            + "="
            + folder);
  }
}
