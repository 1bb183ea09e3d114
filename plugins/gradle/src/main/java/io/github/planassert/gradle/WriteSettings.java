package io.github.planassert.gradle;

import io.github.planassert.plugins.SettingsFile;
import java.io.IOException;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Writes the build script's settings as a test resource, for runs that Gradle does not start. */
@DisableCachingByDefault(because = "It takes less time than a cache would.")
public abstract class WriteSettings extends DefaultTask {
  @Input
  public abstract MapProperty<String, String> getSettings();

  @OutputDirectory
  public abstract DirectoryProperty getFolder();

  @TaskAction
  public void write() throws IOException {
    SettingsFile.write(
        getFolder().file(SettingsFile.GENERATED).get().getAsFile().toPath(), getSettings().get());
  }
}
