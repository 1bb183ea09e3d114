package io.github.planassert.maven;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A Maven that this one starts, and that never outlives it: it would go on writing baselines. */
final class ChildBuild {
  private static final String PARENT = "PLANASSERT_PARENT_BUILD";

  private ChildBuild() {}

  /** Shows the build's output, and returns its exit code. */
  static int run(ProcessBuilder builder) throws IOException, InterruptedException {
    builder.environment().put(PARENT, String.valueOf(ProcessHandle.current().pid()));
    Process build = builder.redirectErrorStream(true).start();
    Thread atExit = new Thread(() -> kill(build.toHandle()));
    Runtime.getRuntime().addShutdownHook(atExit);
    try {
      build.getOutputStream().close();
      // Reading cannot be interrupted, and a daemon or an IDE cancels a build that way.
      Thread output = new Thread(() -> show(build.getInputStream()));
      output.setDaemon(true);
      output.start();
      int exitCode = build.waitFor();
      output.join(10_000);
      return exitCode;
    } finally {
      kill(build.toHandle());
      try {
        Runtime.getRuntime().removeShutdownHook(atExit);
      } catch (IllegalStateException exiting) {
        // The hook is running.
      }
    }
  }

  /** Called in the child, for a parent that is killed too hard to run its hook. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to hear of a failure.
  static void endWithParent() {
    String parent = System.getenv(PARENT);
    if (parent != null) {
      ProcessHandle.of(Long.parseLong(parent))
          .map(ProcessHandle::onExit)
          .orElse(CompletableFuture.completedFuture(null))
          .thenRun(
              () -> {
                ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
                Runtime.getRuntime().halt(1);
              });
    }
  }

  /** The build first, so that it forks nothing more. */
  private static void kill(ProcessHandle build) {
    List<ProcessHandle> forks = build.descendants().toList();
    build.destroyForcibly();
    forks.forEach(ProcessHandle::destroyForcibly);
  }

  private static void show(InputStream output) {
    try (output) {
      output.transferTo(System.out);
    } catch (IOException killed) {
      // The exit code says so.
    }
  }
}
