package io.github.planassert.gradle;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.process.CommandLineArgumentProvider;

/**
 * What a test task is told of planassert. Gradle tracks it, so a stale result is never taken for a
 * new one.
 */
public abstract class TestSettings implements CommandLineArgumentProvider {
  @Input
  public abstract Property<String> getMode();

  @Input
  public abstract MapProperty<String, String> getSettings();

  /** The baselines, those of the base branch, and the sizes file. */
  @InputFiles
  @IgnoreEmptyDirectories
  @PathSensitive(PathSensitivity.RELATIVE)
  public abstract ConfigurableFileCollection getFiles();

  @OutputDirectory
  public abstract DirectoryProperty getReportDir();

  @Internal
  public abstract DirectoryProperty getBaselineDir();

  /** The source folders of the project's other tests, whose baselines are not obsolete. */
  @Internal
  public abstract ConfigurableFileCollection getOtherTests();

  @Override
  public List<String> asArguments() {
    Map<String, Object> settings = new TreeMap<>(getSettings().get());
    // Always stated, since a daemon's environment can be that of an earlier build.
    settings.putAll(
        Map.of(
            "planassert.baselines",
            getMode().get(),
            "planassert.baselineDir",
            getBaselineDir().get(),
            "planassert.reportDir",
            getReportDir().get(),
            "planassert.runId",
            "gradle",
            // The task planReport prints one summary for all the test tasks.
            "planassert.summaryDir",
            getReportDir().get(),
            "planassert.otherTests",
            getOtherTests().getAsPath()));
    return settings.entrySet().stream()
        .map(setting -> "-D" + setting.getKey() + "=" + setting.getValue())
        .toList();
  }
}
