package io.github.planassert.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.process.ExecOperations;
import org.gradle.work.DisableCachingByDefault;

/** Makes one report of those that a project's test tasks have left. */
@DisableCachingByDefault(because = "It takes less time than a cache would.")
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements those methods.
public abstract class MergeReports extends DefaultTask {
  /** The report folders of the test tasks that this build runs, or finds up to date. */
  @InputFiles
  @PathSensitive(PathSensitivity.ABSOLUTE)
  public abstract ConfigurableFileCollection getParts();

  /** That of the tests, which has the library. */
  @Internal
  public abstract ConfigurableFileCollection getClassPath();

  @Input
  public abstract Property<String> getAcceptCommand();

  @OutputDirectory
  public abstract DirectoryProperty getReportDir();

  @Inject
  protected abstract ExecOperations getProcesses();

  @TaskAction
  public void merge() throws IOException {
    File folder = getReportDir().get().getAsFile();
    for (String name : List.of("report.md", "report.json")) {
      Files.deleteIfExists(folder.toPath().resolve(name));
    }
    List<File> parts =
        getParts().getFiles().stream()
            .filter(part -> new File(part, "report.json").isFile())
            .toList();
    if (!parts.isEmpty()) {
      getProcesses()
          .javaexec(
              java -> {
                java.setClasspath(getClassPath());
                java.getMainClass().set("io.github.planassert.internal.report.ReportFiles");
                java.jvmArgs("-XX:TieredStopAtLevel=1");
                java.args(folder, getAcceptCommand().get());
                java.args(parts);
              });
    }
  }
}
