package io.github.planassert.builds;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A local repository with the jars of this build, which the user's own must not get. All else is a
 * link to what Maven has downloaded.
 */
final class Repository {
  /** Nothing may take a jar for Surefire's by its path. */
  static final Path FOLDER = Path.of("target/surefire-cache").toAbsolutePath();

  private static final Path OURS = Path.of("io/github/planassert");
  private static final Map<String, String> ARTIFACTS =
      Map.of(
          "planassert", "extension",
          "planassert-build-support", "plugins/common",
          "planassert-maven-plugin", "plugins/maven",
          "planassert-gradle-plugin", "plugins/gradle",
          "io.github.planassert.gradle.plugin", "plugins/gradle/marker");

  static {
    try {
      linkAllButOurs(Path.of(System.getProperty("downloads")));
      for (Map.Entry<String, String> artifact : ARTIFACTS.entrySet()) {
        install(artifact.getKey(), Path.of("../..", artifact.getValue(), "target"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Repository() {}

  private static void linkAllButOurs(Path downloads) throws IOException {
    Path level = Path.of("");
    for (Path next : OURS) {
      Path links = Files.createDirectories(FOLDER.resolve(level));
      try (Stream<Path> entries = Files.list(downloads.resolve(level))) {
        for (Path entry : entries.filter(entry -> !entry.endsWith(next)).toList()) {
          if (!Files.exists(links.resolve(entry.getFileName()))) {
            Files.createSymbolicLink(links.resolve(entry.getFileName()), entry);
          }
        }
      }
      level = level.resolve(next);
    }
  }

  private static void install(String artifact, Path built) throws IOException {
    String version = System.getProperty("version");
    Path home = Files.createDirectories(FOLDER.resolve(OURS).resolve(artifact).resolve(version));
    String name = artifact + "-" + version;
    Files.copy(
        built.resolve(".flattened-pom.xml"),
        home.resolve(name + ".pom"),
        StandardCopyOption.REPLACE_EXISTING);
    if (Files.exists(built.resolve(name + ".jar"))) {
      Files.copy(
          built.resolve(name + ".jar"),
          home.resolve(name + ".jar"),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
