package io.github.planassert.plugins;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A class path with as many jars in front as can be, which is where an archive needs them. Every
 * name still resolves as it did.
 */
public record ClassPathOrder(List<Path> ahead, List<Path> rest) {
  /** Nearly every jar has these, and no program looks one up by its name alone. */
  private static final Pattern LABELS =
      Pattern.compile(
          "(?i).*/|(.*/)?module-info\\.class|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|maven/.*)|(META-INF/)?(LICENSE|NOTICE|DEPENDENCIES)[^/]*");

  /**
   * The predicate tells the jars that this build makes, which would spoil the archive each time.
   */
  public static ClassPathOrder of(List<Path> classPath, Predicate<Path> isBuilt)
      throws IOException {
    List<Path> ahead = new ArrayList<>();
    List<Path> rest = new ArrayList<>();
    Set<String> overtaken = new HashSet<>();
    boolean open = true;
    for (Path entry : classPath) {
      Set<String> names = new HashSet<>();
      boolean isJar = Files.isRegularFile(entry) && entry.toString().endsWith(".jar");
      boolean bringsOthers = isJar && readJar(entry, names);
      if (Files.isDirectory(entry)) {
        readFolder(entry, names);
      }
      if (open
          && isJar
          && !bringsOthers
          && !isBuilt.test(entry)
          && Collections.disjoint(overtaken, names)) {
        ahead.add(entry);
      } else {
        rest.add(entry);
        overtaken.addAll(names);
        // What its manifest brings in could hold any name.
        open &= !bringsOthers;
      }
    }
    return new ClassPathOrder(ahead, rest);
  }

  public static String text(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }

  /** Returns whether the manifest puts further files on the class path. */
  private static boolean readJar(Path jar, Set<String> names) throws IOException {
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      JarNames.all(file)
          .filter(
              name ->
                  name.endsWith(".class")
                      ? !name.endsWith("module-info.class")
                      : !LABELS.matcher(name).matches())
          .forEach(names::add);
      Manifest manifest = file.getManifest();
      String others =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      return others != null
          && Arrays.stream(others.strip().split("\\s+", -1))
              .anyMatch(
                  other ->
                      !other.isEmpty()
                          && (other.contains(":")
                              || new File(jar.toFile().getParentFile(), other).exists()));
    }
  }

  private static void readFolder(Path folder, Set<String> names) throws IOException {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      files
          .filter(Files::isRegularFile)
          .forEach(
              file ->
                  names.add(folder.relativize(file).toString().replace(File.separatorChar, '/')));
    }
  }
}
