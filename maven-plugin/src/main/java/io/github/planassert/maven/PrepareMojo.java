package io.github.planassert.maven;

import static java.util.stream.Collectors.joining;

import io.github.planassert.plugins.ClassArchive;
import io.github.planassert.plugins.ClassPathOrder;
import io.github.planassert.plugins.JvmFlags;
import io.github.planassert.plugins.RestOfClassPath;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/**
 * Sets up the JVMs that Surefire and Failsafe fork: fast, with Spark's packages open, and with the
 * guard if it is asked for.
 */
@Mojo(
    name = "prepare",
    defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
@SuppressWarnings("NullAway.Init")
public final class PrepareMojo extends AbstractMojo {
  private static final List<String> RUNNERS = List.of("surefire", "failsafe");

  /** With any of these, the runner's class path is not the project's. */
  private static final Pattern OWN_CLASS_PATH =
      Pattern.compile(
          "<(classpathDependency\\w+|\\w*[cC]lassesDirectory|useSystemClassLoader|useManifestOnlyJar|jvm|jdkToolchain)>");

  /** Linux refuses a longer environment variable, and Windows one of a quarter of this. */
  private static final int LONGEST_CLASS_PATH = File.separatorChar == '/' ? 120_000 : 28_000;

  /** The packages of the code under test, whose every query is guarded; separated by commas. */
  @Parameter(property = "planassert.guard")
  private String guard = "";

  /** A sizes file or snapshot for the guard: a test resource, or a path relative to the module. */
  @Parameter(property = "planassert.sizes")
  private String sizes = "";

  /** Whether the JVM is tuned for short runs, and keeps its classes in an archive. */
  @Parameter(property = "planassert.fast", defaultValue = "true")
  private boolean fast;

  @Parameter(defaultValue = "${project}", readonly = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  @Parameter(defaultValue = "${plugin}", readonly = true)
  private PluginDescriptor plugin;

  @Override
  public void execute() throws MojoExecutionException {
    if (!Files.isDirectory(Path.of(project.getBuild().getTestOutputDirectory()))
        || Boolean.parseBoolean(property("skipTests"))) {
      return;
    }
    Map<String, String> settings = JvmFlags.guard(guard, sizes);
    settings.put("planassert.acceptCommand", acceptCommand());
    settings.put(
        "planassert.runId", String.valueOf(session.getRequest().getStartTime().toInstant()));
    String usersFlags = usersConfiguration();
    List<String> flags = new ArrayList<>(JvmFlags.opens());
    settings.forEach((key, value) -> flags.add("-D" + key + "=" + value));
    Path folder = Path.of(project.getBuild().getDirectory(), "planassert-jvm");
    try {
      if (fast) {
        flags.addAll(JvmFlags.fast(usersFlags));
        flags.addAll(archiveFlags(folder, usersFlags));
      }
      Path file =
          Files.writeString(
              Files.createDirectories(folder).resolve("flags"), JvmFlags.asArgumentFile(flags));
      // Not argLine, which the POM or JaCoCo may set in ways that would drop either their flags or
      // ours.
      RUNNERS.forEach(
          runner ->
              project
                  .getProperties()
                  .merge(
                      "maven." + runner + ".debug",
                      "\"@" + file + "\"",
                      (own, ours) ->
                          own.equals("true") || own.equals(ours) ? own : own + " " + ours));
    } catch (IOException | URISyntaxException | DependencyResolutionRequiredException e) {
      throw new MojoExecutionException("Cannot prepare the test JVM in " + folder + ": " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("Interrupted.", e);
    }
    requireGuardReachesTests(usersFlags);
  }

  private List<String> archiveFlags(Path folder, String usersFlags)
      throws IOException,
          InterruptedException,
          URISyntaxException,
          DependencyResolutionRequiredException {
    List<Path> classPath = project.getTestClasspathElements().stream().map(Path::of).toList();
    boolean usable =
        JvmFlags.allowArchive(usersFlags)
            && !OWN_CLASS_PATH.matcher(usersFlags).find()
            && property("maven.test.dependency.excludes").isEmpty()
            && ClassPathOrder.text(classPath).length() < LONGEST_CLASS_PATH
            && classPath.stream()
                .limit(2)
                .noneMatch(classes -> Files.exists(classes.resolve("module-info.class")));
    List<Path> ahead =
        usable
            ? ClassPathOrder.of(
                    classPath,
                    jar ->
                        session.getAllProjects().stream()
                            .anyMatch(module -> jar.startsWith(module.getBuild().getDirectory())))
                .ahead()
            : List.of();
    if (ahead.isEmpty()) {
      return List.of();
    }
    RUNNERS.forEach(
        runner -> project.getProperties().setProperty(runner + ".useManifestOnlyJar", "false"));
    return Stream.concat(
            new ClassArchive(
                    folder,
                    Path.of(
                        System.getProperty("java.home"),
                        "bin",
                        File.separatorChar == '/' ? "java" : "java.exe"),
                    ahead)
                .prepare(List.of(usersFlags.split("[\\s<>]+", -1))).stream(),
            RestOfClassPath.flags(ahead, folder).stream())
        .toList();
  }

  /**
   * The flags reach only a forked JVM, and only if the user has not taken the setting that carries
   * them.
   */
  private void requireGuardReachesTests(String usersFlags) throws MojoExecutionException {
    if (!guard.isBlank()
        && (usersFlags.matches("(?s).*<(debugForkedProcess>|forkCount>\\s*0\\s*<).*")
            || property("forkCount").equals("0"))) {
      throw new MojoExecutionException(
          "The guard would be off, since forkCount is 0 or debugForkedProcess is set. Remove that, or set planassert.guard and junit.jupiter.extensions.autodetection.enabled=true in src/test/resources/junit-platform.properties instead.");
    }
  }

  /** All that the POM, the command line and other plugins say about the forked JVMs. */
  private String usersConfiguration() {
    Stream<Object> configured =
        RUNNERS.stream()
            .map(
                runner -> project.getPlugin("org.apache.maven.plugins:maven-" + runner + "-plugin"))
            .filter(Objects::nonNull)
            .flatMap(
                (Plugin runner) ->
                    Stream.concat(
                        Stream.ofNullable(runner.getConfiguration()),
                        runner.getExecutions().stream().map(PluginExecution::getConfiguration)));
    String text =
        Stream.concat(Stream.of(property("argLine")), configured)
            .map(String::valueOf)
            .collect(joining(" "));
    return Pattern.compile("[@$]\\{([^}]+)}")
        .matcher(text)
        .replaceAll(late -> Matcher.quoteReplacement(property(late.group(1))));
  }

  /** Maven knows a plugin by its prefix only if the project that the build starts from names it. */
  private String acceptCommand() {
    MavenProject top = session.getTopLevelProject();
    String key = plugin.getPluginLookupKey();
    boolean named =
        top.getPlugin(key) != null
            || (top.getPluginManagement() != null
                && top.getPluginManagement().getPluginsAsMap().containsKey(key));
    return (new File(top.getBasedir(), "mvnw").isFile() ? "./mvnw " : "mvn ")
        + (named ? "planassert" : key + ":" + plugin.getVersion())
        + ":accept";
  }

  private String property(String name) {
    return session
        .getUserProperties()
        .getProperty(name, project.getProperties().getProperty(name, ""));
  }
}
