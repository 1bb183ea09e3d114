package io.github.planassert.plugins;

import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The names by which a class loader finds what a jar holds. */
final class JarNames {
  private static final String VERSIONS = "META-INF/versions/";

  private JarNames() {}

  static Stream<String> all(ZipFile jar) {
    return jar.stream().map(ZipEntry::getName).map(JarNames::withoutVersion);
  }

  /** Those that a multi-release jar has only for newer Javas. */
  static Stream<String> onlyVersioned(ZipFile jar) {
    return jar.stream()
        .map(ZipEntry::getName)
        .filter(name -> name.startsWith(VERSIONS))
        .map(JarNames::withoutVersion)
        .filter(name -> jar.getEntry(name) == null);
  }

  private static String withoutVersion(String name) {
    return name.startsWith(VERSIONS) ? name.replaceFirst(VERSIONS + "\\d+/(?=.)", "") : name;
  }
}
