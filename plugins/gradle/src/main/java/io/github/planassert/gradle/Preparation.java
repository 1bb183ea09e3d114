package io.github.planassert.gradle;

import io.github.planassert.plugins.JvmFlags;
import io.github.planassert.plugins.SettingsFile;
import io.github.planassert.plugins.TestClassPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.testing.Test;

/** Runs before a test task: drops its last report, and gives its JVM the library's flags. */
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements those methods.
public abstract class Preparation implements Action<Task> {
  public abstract Property<String> getGuard();

  public abstract Property<Boolean> getFast();

  public abstract DirectoryProperty getReportDir();

  @Inject
  protected abstract FileSystemOperations getFileSystem();

  @Override
  public void execute(Task task) {
    Test test = (Test) task;
    getFileSystem().delete(deletion -> deletion.delete(getReportDir().getAsFileTree()));
    try {
      Optional<JvmFlags> library = JvmFlags.on(new TestClassPath(test.getClasspath().getFiles()));
      if (library.isPresent()) {
        addFlags(test, library.get());
        showNotices(test);
      } else if (!getGuard().get().isBlank()) {
        throw new GradleException(SettingsFile.missingLibrary(test.getPath()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot prepare the tests for planassert: " + e, e);
    }
  }

  private void addFlags(Test test, JvmFlags flags) throws IOException {
    int java = test.getJavaLauncher().get().getMetadata().getLanguageVersion().asInt();
    List<String> added = new ArrayList<>(flags.opens(java));
    if (getFast().get()) {
      added.addAll(
          flags.forSpeed(String.join(" ", test.getAllJvmArgs()), test.getWorkingDir().toPath()));
    }
    test.jvmArgs(added);
  }

  /** Gradle hides what tests print. */
  private static void showNotices(Test test) {
    test.addTestOutputListener(
        (source, output) -> {
          if (output.getMessage().startsWith("planassert: ")) {
            test.getLogger().warn(output.getMessage().strip());
          }
        });
  }
}
