package io.github.planassert.maven;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.github.planassert.plugins.SettingsFile;
import io.github.planassert.plugins.SizesCommand;
import io.github.planassert.plugins.TestClassPath;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Component;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionResult;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/**
 * Adds what Spark's event logs show to the sizes file. It compiles nothing, and needs no cluster.
 */
@Mojo(name = "sizes", aggregator = true, threadSafe = true)
@SuppressWarnings("NullAway.Init")
public final class SizesMojo extends AbstractMojo {
  private static final String SIZES = SettingsFile.PREFIX + "sizes";

  /** Event logs, or folders of them; separated by commas. */
  @Parameter(property = "logs")
  private @Nullable String logs;

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  @Parameter(defaultValue = "${plugin}", readonly = true)
  private PluginDescriptor plugin;

  @SuppressWarnings(
      "deprecation") // Its successor needs an index that this plugin has no other use for.
  @Component
  private ProjectDependenciesResolver dependencies;

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (logs == null || logs.isBlank()) {
      throw new MojoFailureException(
          "Name the event logs: -Dlogs=<a file or a folder, or several with commas between>.");
    }
    List<MavenProject> modules = new ArrayList<>(session.getProjects());
    modules.sort(
        comparing((MavenProject module) -> module.getPackaging().equals("pom"))
            .thenComparing(module -> sizesOf(module).isBlank()));
    try {
      for (MavenProject module : modules) {
        List<File> jars = jarsOf(module);
        if (SizesCommand.canRunOn(new TestClassPath(jars))) {
          run(
              jars,
              SizesCommand.arguments(
                  sizesOf(module),
                  module.getBasedir().toPath(),
                  logs,
                  Path.of(session.getExecutionRootDirectory())));
          return;
        }
      }
    } catch (IOException e) {
      throw new MojoExecutionException("Cannot start Java: " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("Interrupted.", e);
    }
    throw new MojoFailureException(
        "No module has both Spark SQL and this version of planassert among its dependencies, and the logs are read with those.");
  }

  private static void run(List<File> jars, List<String> arguments)
      throws IOException, InterruptedException, MojoFailureException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                SizesCommand.HEAP,
                SizesCommand.MAIN_CLASS));
    command.addAll(arguments);
    ProcessBuilder program = new ProcessBuilder(command);
    program.environment().putAll(SizesCommand.ENVIRONMENT);
    // Spark's class path is too long for a command line on Windows.
    program
        .environment()
        .put("CLASSPATH", jars.stream().map(File::getPath).collect(joining(File.pathSeparator)));
    if (ChildBuild.run(program) != 0) {
      throw new MojoFailureException("The sizes file was left as it was. The reason is above.");
    }
  }

  /** Without the build's own modules, which may not have been built. */
  private List<File> jarsOf(MavenProject module) {
    DependencyResolutionRequest request =
        new DefaultDependencyResolutionRequest(module, session.getRepositorySession());
    request.setResolutionFilter(
        (node, parents) ->
            node.getArtifact() == null
                || session.getAllProjects().stream()
                    .noneMatch(
                        own ->
                            own.getGroupId().equals(node.getArtifact().getGroupId())
                                && own.getArtifactId().equals(node.getArtifact().getArtifactId())));
    DependencyResolutionResult result;
    try {
      result = dependencies.resolve(request);
    } catch (DependencyResolutionException e) {
      getLog().warn(e.getMessage());
      result = e.getResult();
    }
    return result.getResolvedDependencies().stream()
        .map(dependency -> dependency.getArtifact().getFile())
        .toList();
  }

  private String sizesOf(MavenProject module) {
    Plugin ours = module.getPlugin(plugin.getPluginLookupKey());
    String configured =
        ours != null
                && ours.getConfiguration() instanceof Xpp3Dom configuration
                && configuration.getChild("sizes") != null
            ? configuration.getChild("sizes").getValue()
            : module.getProperties().getProperty(SIZES);
    return session.getUserProperties().getProperty(SIZES, requireNonNullElse(configured, ""));
  }
}
