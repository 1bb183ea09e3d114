package io.github.planassert.internal.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognizes the build that forked this JVM. A process id cannot: daemons outlive builds. */
final class RunIds {
  static final String OF_THIS_JVM = UUID.randomUUID().toString();

  private static final Pattern SUREFIRE_FORK =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT[\\d_-]+)-jvmRun\\d+");

  private RunIds() {}

  static Optional<String> ofBuild() {
    // Surefire hands each fork the time at which it started.
    Matcher fork = SUREFIRE_FORK.matcher(System.getProperty("sun.java.command", ""));
    return fork.find() ? Optional.of(fork.group(1)) : ofGradleTask();
  }

  /** Gradle makes the task's folder of binary results anew before it forks. */
  private static Optional<String> ofGradleTask() {
    String workFolder = System.getProperty("org.gradle.internal.worker.tmpdir");
    if (!RunSettings.isGradle() || workFolder == null) {
      return Optional.empty();
    }
    Path task = Path.of(workFolder).resolve("..").normalize();
    Path results = task.resolve("../../test-results/" + task.getFileName() + "/binary").normalize();
    try {
      return Optional.of(
          Files.readAttributes(results, BasicFileAttributes.class).creationTime().toString());
    } catch (IOException elsewhere) {
      return Optional.empty();
    }
  }
}
