package io.github.planassert.plugins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The flags of a JVM that runs Spark tests, which the library lists. They go before the user's own,
 * and a test must pass without them.
 */
public final class JvmFlags {
  private static final String LIST = "io/github/planassert/internal/spark/session/jvm.flags";
  private static final Pattern ARGUMENT_FILE = Pattern.compile("(\"@|@\")[^\"]+\"|@\\S+");

  /** Java 24 removed this package, and warns of a flag that names it. */
  private static final String GONE_IN_24 = "/sun.security.action=";

  private final List<String> lines;

  private JvmFlags(List<String> lines) {
    this.lines = lines;
  }

  /** Empty if the class path lacks planassert, or has one that is older than the plugin. */
  public static Optional<JvmFlags> on(TestClassPath classPath) throws IOException {
    return classPath.text(LIST).map(text -> new JvmFlags(text.lines().toList()));
  }

  /** Opens the packages that Spark's own launcher opens. */
  public List<String> opens(int javaVersion) {
    return lines.stream()
        .filter(line -> line.startsWith("--add-opens"))
        .filter(line -> javaVersion < 24 || !line.contains(GONE_IN_24))
        .toList();
  }

  /**
   * Those of the flags for speed on which the user's own say nothing.
   *
   * @param folder where the JVM starts, and so looks for an argument file
   */
  public List<String> forSpeed(String usersFlags, Path folder) throws IOException {
    String stated = withAllTheyBring(usersFlags, folder);
    List<String> flags = new ArrayList<>();
    for (String line : lines) {
      String[] flagAndPattern = line.split(" ", 2);
      if (line.startsWith("-XX:") && !Pattern.compile(flagAndPattern[1]).matcher(stated).find()) {
        flags.add(flagAndPattern[0]);
      }
    }
    return flags;
  }

  private static String withAllTheyBring(String usersFlags, Path folder) throws IOException {
    StringBuilder all = new StringBuilder(usersFlags);
    for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
      all.append(' ').append(Objects.toString(System.getenv(variable), ""));
    }
    for (MatchResult reference : ARGUMENT_FILE.matcher(all.toString()).results().toList()) {
      File named = new File(reference.group().replaceAll("^\"?@\"?|\"$", ""));
      File file = named.isAbsolute() ? named : new File(folder.toFile(), named.getPath());
      if (file.isFile()) {
        all.append(' ').append(Files.readString(file.toPath(), ISO_8859_1));
      }
    }
    return all.toString();
  }
}
