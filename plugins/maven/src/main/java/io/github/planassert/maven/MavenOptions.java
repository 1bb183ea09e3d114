package io.github.planassert.maven;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.jspecify.annotations.Nullable;

/** Spells out the options that shape the running build, for another that is to be like it. */
final class MavenOptions {
  private final List<String> options = new ArrayList<>(List.of("-B"));

  private MavenOptions() {}

  static List<String> of(MavenSession session) {
    MavenOptions all = new MavenOptions();
    all.addFiles(session);
    all.addSelection(session);
    all.addSwitches(session.getRequest());
    session.getUserProperties().forEach((key, value) -> all.options.add("-D" + key + "=" + value));
    // An earlier goal of this build may have set it, and the other is a run of its own.
    all.options.remove("-D" + PrepareMojo.RUN_ID + "=" + PrepareMojo.runIdOf(session));
    return all.options;
  }

  private void addFiles(MavenSession session) {
    MavenExecutionRequest request = session.getRequest();
    addFile("-f", request.getPom());
    addFile("-s", request.getUserSettingsFile());
    addFile("-gs", request.getGlobalSettingsFile());
    addFile("-t", request.getUserToolchainsFile());
    addFile("-gt", request.getGlobalToolchainsFile());
    options.add("-Dmaven.repo.local=" + session.getLocalRepository().getBasedir());
  }

  /** The modules that {@code -pl}, {@code -am}, {@code -amd} and {@code -rf} came to. */
  private void addSelection(MavenSession session) {
    MavenExecutionRequest request = session.getRequest();
    request.getActiveProfiles().forEach(profile -> options.add("-P" + profile));
    request.getInactiveProfiles().forEach(profile -> options.add("-P!" + profile));
    addIf(!request.isRecursive(), "-N");
    addIf(
        session.getProjects().size() < session.getAllProjects().size(),
        "-pl",
        session.getProjects().stream()
            .map(module -> module.getGroupId() + ":" + module.getArtifactId())
            .collect(joining(",")));
  }

  private void addSwitches(MavenExecutionRequest request) {
    addIf(request.isOffline(), "-o");
    addIf(request.isUpdateSnapshots(), "-U");
    addIf(request.isNoSnapshotUpdates(), "-nsu");
    addIf(
        MavenExecutionRequest.CHECKSUM_POLICY_FAIL.equals(request.getGlobalChecksumPolicy()), "-C");
    addIf(
        MavenExecutionRequest.CHECKSUM_POLICY_WARN.equals(request.getGlobalChecksumPolicy()), "-c");
    addIf(request.getDegreeOfConcurrency() > 1, "-T", "" + request.getDegreeOfConcurrency());
    addIf(
        !request.getBuilderId().matches("(single|multi)threaded|smart"),
        "-b",
        request.getBuilderId());
    // Under -fn too, since this build must learn of a failure to say so.
    addIf(
        !MavenExecutionRequest.REACTOR_FAIL_FAST.equals(request.getReactorFailureBehavior()),
        "-fae");
    addIf(request.isShowErrors(), "-e");
    addIf(request.getLoggingLevel() == MavenExecutionRequest.LOGGING_LEVEL_DEBUG, "-X");
    addIf(request.getLoggingLevel() == MavenExecutionRequest.LOGGING_LEVEL_ERROR, "-q");
    addIf(
        request.getTransferListener() != null
            && request.getTransferListener().getClass().getSimpleName().startsWith("Quiet"),
        "-ntp");
  }

  /** Maven has a default for each such file, which need not exist. */
  private void addFile(String option, @Nullable File file) {
    addIf(file != null && file.isFile(), option, String.valueOf(file));
  }

  private void addIf(boolean given, String... words) {
    if (given) {
      options.addAll(List.of(words));
    }
  }
}
