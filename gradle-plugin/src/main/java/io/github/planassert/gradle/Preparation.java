package io.github.planassert.gradle;

import io.github.planassert.plugins.ClassArchive;
import io.github.planassert.plugins.ClassPathOrder;
import io.github.planassert.plugins.JvmFlags;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemLocation;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.testing.Test;

/** Runs before a test task: drops its last report, and makes its JVM fast. */
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements those methods.
public abstract class Preparation implements Action<Task> {
  public abstract Property<Boolean> getFast();

  public abstract DirectoryProperty getReportDir();

  public abstract DirectoryProperty getArchiveDir();

  /** Gradle starts every test JVM's class path with this jar. */
  public abstract RegularFileProperty getWorkerJar();

  /** Where this build puts the jars that it makes. */
  public abstract DirectoryProperty getRootDir();

  @Inject
  protected abstract FileSystemOperations getFileSystem();

  @Override
  public void execute(Task task) {
    Test test = (Test) task;
    getFileSystem().delete(deletion -> deletion.delete(getReportDir().getAsFileTree()));
    if (!getFast().get()) {
      return;
    }
    List<String> usersFlags = test.getAllJvmArgs();
    test.jvmArgs(JvmFlags.fast(String.join(" ", usersFlags)));
    if (JvmFlags.allowArchive(String.join(" ", usersFlags))) {
      try {
        useArchive(test, usersFlags);
      } catch (IOException e) {
        task.getLogger()
            .warn("planassert: the tests run without a class-data archive: {}", e.toString());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void useArchive(Test test, List<String> usersFlags)
      throws IOException, InterruptedException {
    Path root = getRootDir().get().getAsFile().toPath();
    Path worker = getWorkerJar().get().getAsFile().toPath();
    Stream<Path> ahead =
        test.getClasspath().getFiles().stream()
            .map(File::toPath)
            .takeWhile(entry -> Files.isRegularFile(entry) && !isBuilt(entry, root));
    if (Files.exists(worker)) {
      test.jvmArgs(
          new ClassArchive(
                  getArchiveDir().get().getAsFile().toPath(),
                  test.getJavaLauncher().get().getExecutablePath().getAsFile().toPath(),
                  Stream.concat(Stream.of(worker), ahead).toList())
              .prepare(usersFlags));
    }
  }

  /** Gradle fixes a task's class path before any of its actions runs, so this is not one. */
  static void putJarsFirst(Test test) {
    File root = test.getProject().getRootDir();
    ConfigurableFileCollection ordered = test.getProject().getObjects().fileCollection();
    ordered.from(
        test.getClasspath().getElements().map(entries -> jarsFirst(entries, root.toPath())));
    test.setClasspath(ordered);
  }

  private static List<File> jarsFirst(Set<FileSystemLocation> entries, Path root) {
    List<Path> classPath = entries.stream().map(entry -> entry.getAsFile().toPath()).toList();
    try {
      ClassPathOrder order = ClassPathOrder.of(classPath, jar -> isBuilt(jar, root));
      return Stream.concat(order.ahead().stream(), order.rest().stream())
          .map(Path::toFile)
          .collect(Storable.list());
    } catch (IOException unreadable) {
      // Java skips such a jar too. The tests then run without an archive.
      return classPath.stream().map(Path::toFile).collect(Storable.list());
    }
  }

  private static boolean isBuilt(Path jar, Path root) {
    return jar.startsWith(root)
        && jar.toString().contains(File.separator + "libs" + File.separator);
  }
}
