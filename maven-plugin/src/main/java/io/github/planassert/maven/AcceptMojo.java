package io.github.planassert.maven;

import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenExecutionRequest;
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
      Process build =
          new ProcessBuilder(command())
              .directory(new File(session.getExecutionRootDirectory()))
              .redirectErrorStream(true)
              .start();
      try (BufferedReader output = build.inputReader()) {
        output.lines().forEach(System.out::println);
        if (build.waitFor() != 0) {
          throw new MojoFailureException(
              "The build failed, so not every plan was accepted. Its output is above.");
        }
      } finally {
        build.destroy();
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
    MavenExecutionRequest request = session.getRequest();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(
                        session.getSystemProperties().getProperty("maven.home"),
                        "bin",
                        File.separatorChar == '/' ? "mvn" : "mvn.cmd")
                    .toString(),
                "-B",
                "-f",
                request.getPom().toString(),
                "-Dmaven.repo.local=" + session.getLocalRepository().getBasedir()));
    if (request.isOffline()) {
      command.add("-o");
    }
    if (request.getUserSettingsFile() != null && request.getUserSettingsFile().isFile()) {
      command.addAll(List.of("-s", request.getUserSettingsFile().toString()));
    }
    request.getActiveProfiles().forEach(profile -> command.add("-P" + profile));
    request.getInactiveProfiles().forEach(profile -> command.add("-P!" + profile));
    if (session.getProjects().size() < session.getAllProjects().size()) {
      command.addAll(
          List.of(
              "-pl",
              session.getProjects().stream()
                  .map(module -> module.getGroupId() + ":" + module.getArtifactId())
                  .collect(joining(","))));
    }
    session.getUserProperties().forEach((key, value) -> command.add("-D" + key + "=" + value));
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
