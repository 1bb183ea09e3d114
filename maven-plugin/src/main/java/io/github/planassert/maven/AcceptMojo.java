package io.github.planassert.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Runs the tests of the whole build, and writes the baselines of those that run. */
@Mojo(name = "accept", aggregator = true, threadSafe = true)
@SuppressWarnings("NullAway.Init")
public final class AcceptMojo extends AbstractMojo {
  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  /** In a Maven of its own: modules do not find each other's classes in a forked life cycle. */
  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    try {
      ProcessBuilder build =
          new ProcessBuilder(command()).directory(new File(session.getExecutionRootDirectory()));
      // An IDE starts Maven on a JDK that the environment does not name.
      build.environment().put("JAVA_HOME", System.getProperty("java.home"));
      if (ChildBuild.run(build) != 0) {
        throw new MojoFailureException(
            "The build failed, so not every plan was accepted. Its output is above.");
      }
    } catch (IOException e) {
      throw new MojoExecutionException(
          "Cannot start Maven: "
              + e
              + ". Run the tests with -Dplanassert.baselines=update instead.",
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("Interrupted.", e);
    }
  }

  private List<String> command() {
    String home = session.getSystemProperties().getProperty("maven.home");
    List<String> command = new ArrayList<>();
    command.add(Path.of(home, "bin", File.separatorChar == '/' ? "mvn" : "mvn.cmd").toString());
    command.addAll(MavenOptions.of(session));
    boolean hasIntegrationTests =
        session.getProjects().stream()
            .anyMatch(
                (MavenProject module) ->
                    module.getPlugin("org.apache.maven.plugins:maven-failsafe-plugin") != null);
    command.addAll(
        List.of("-Dplanassert.baselines=update", hasIntegrationTests ? "verify" : "test"));
    return command;
  }
}
