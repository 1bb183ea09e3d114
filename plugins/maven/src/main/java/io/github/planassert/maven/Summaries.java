package io.github.planassert.maven;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.github.planassert.plugins.SettingsFile;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.logging.Log;

/**
 * Prints each module's summary as the build ends. No goal could, since none runs after a test has
 * failed.
 */
final class Summaries {
  private static final String FOLDER = SettingsFile.PREFIX + "summaryDir";

  private Summaries() {}

  /** The first call of a build counts. */
  static void printAtEnd(MavenSession session, Log log) throws IOException {
    MavenExecutionRequest request = session.getRequest();
    synchronized (request) {
      if (session.getUserProperties().containsKey(FOLDER)) {
        return;
      }
      Path folder = Files.createTempDirectory("planassert-summaries");
      session.getUserProperties().put(FOLDER, folder.toString());
      ExecutionListener mavens =
          requireNonNullElseGet(request.getExecutionListener(), AbstractExecutionListener::new);
      request.setExecutionListener(
          (ExecutionListener)
              Proxy.newProxyInstance(
                  ExecutionListener.class.getClassLoader(),
                  new Class<?>[] {ExecutionListener.class},
                  (proxy, event, arguments) -> {
                    if (event.getName().equals("sessionEnded")) {
                      print(folder, log);
                    }
                    try {
                      return event.invoke(mavens, arguments);
                    } catch (InvocationTargetException e) {
                      throw requireNonNull(e.getCause());
                    }
                  }));
    }
  }

  private static void print(Path folder, Log log) {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted(comparing(own -> own.toFile().lastModified())).toList()) {
        System.out.print(Files.readString(file));
        Files.delete(file);
      }
      Files.delete(folder);
    } catch (IOException e) {
      log.warn("Cannot print planassert's summary: " + e);
    }
  }
}
