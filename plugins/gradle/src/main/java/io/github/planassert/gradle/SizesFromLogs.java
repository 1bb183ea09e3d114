package io.github.planassert.gradle;

import io.github.planassert.plugins.SizesCommand;
import io.github.planassert.plugins.TestClassPath;
import java.io.IOException;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;
import org.gradle.process.ExecOperations;

/** Adds what Spark's event logs show to the sizes file. */
@UntrackedTask(because = "It changes a source file, and only when it is asked to.")
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements those methods.
public abstract class SizesFromLogs extends DefaultTask {
  @Internal
  @Option(option = "logs", description = "Event logs, or folders of them; separated by commas.")
  public abstract Property<String> getLogs();

  @Internal
  @Option(option = "sizes", description = "The file to write, in place of the setting sizes.")
  public abstract Property<String> getSizes();

  /** The jars that the tests run with. */
  @Internal
  public abstract ConfigurableFileCollection getClassPath();

  @Internal
  public abstract DirectoryProperty getModule();

  /** Where the build was started. */
  @Internal
  public abstract DirectoryProperty getStart();

  @Inject
  protected abstract ExecOperations getProcesses();

  @TaskAction
  public void read() throws IOException {
    if (getLogs().getOrElse("").isBlank()) {
      throw new GradleException(
          "Name the event logs: --logs=<a file or a folder, or several with commas between>.");
    }
    if (!SizesCommand.canRunOn(new TestClassPath(getClassPath().getFiles()))) {
      throw new GradleException(
          getPath()
              + " reads the logs with Spark SQL and this version of planassert, which its tests lack.");
    }
    List<String> arguments =
        SizesCommand.arguments(
            getSizes().getOrElse(""),
            getModule().get().getAsFile().toPath(),
            getLogs().get(),
            getStart().get().getAsFile().toPath());
    int exitCode =
        getProcesses()
            .javaexec(
                java -> {
                  java.setClasspath(getClassPath());
                  java.getMainClass().set(SizesCommand.MAIN_CLASS);
                  java.jvmArgs(SizesCommand.HEAP);
                  java.environment(SizesCommand.ENVIRONMENT);
                  java.args(arguments);
                  java.setIgnoreExitValue(true);
                })
            .getExitValue();
    if (exitCode != 0) {
      throw new GradleException("The sizes file was left as it was. The reason is above.");
    }
  }
}
