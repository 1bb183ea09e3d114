package io.github.planassert.plugins;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The test resources that carry planassert's settings. */
public final class SettingsFile {
  /** The user's own, whose entries win. */
  public static final String OWN = "planassert.properties";

  /** A plugin's, in a folder that nothing else has, so that it hides and replaces nothing. */
  public static final String GENERATED = "planassert-plugin/" + OWN;

  public static final String PREFIX = "planassert.";

  private SettingsFile() {}

  public static Properties parse(String text) throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(text.replace("\uFEFF", "")));
    return settings;
  }

  /**
   * Writes the same bytes for the same settings. The file outlives the build, so it must not hold
   * the mode or the run's id.
   *
   * @param settings by their names without the prefix
   */
  public static void write(Path file, Map<String, String> settings) throws IOException {
    StringBuilder text = new StringBuilder("# Written by the planassert plugin.\n");
    new TreeMap<>(settings)
        .forEach(
            (name, value) -> {
              if (!value.isBlank()) {
                String oneLine = value.strip().replaceAll("\\s*\\R\\s*", " ");
                text.append(PREFIX + name + "=" + oneLine.replace("\\", "\\\\") + "\n");
              }
            });
    Files.createDirectories(file.resolveSibling(""));
    Files.writeString(file, text);
  }

  /** Why a build with the guard and without the library fails. */
  public static String missingLibrary(String module) {
    return "The guard is set for "
        + module
        + ", but would check nothing: io.github.planassert:planassert is not on its test class path, or is older than the plugin. Add it as a test dependency, in the plugin's version.";
  }
}
