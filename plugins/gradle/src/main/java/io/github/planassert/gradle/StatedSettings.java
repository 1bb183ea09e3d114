package io.github.planassert.gradle;

import io.github.planassert.plugins.SettingsFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.testing.Test;
import org.jspecify.annotations.Nullable;

/** What the user states for a test task, which wins over the block {@code planassert}. */
record StatedSettings(Test test) {
  /** From -P, -D, the task's system properties, the environment, or its settings file. */
  Provider<String> get(String name) {
    ProviderFactory providers = test.getProject().getProviders();
    String key = SettingsFile.PREFIX + name;
    return providers
        .gradleProperty(key)
        .orElse(providers.systemProperty(key))
        .orElse(
            providers.provider(() -> Objects.toString(test.getSystemProperties().get(key), null)))
        .orElse(
            providers
                .environmentVariable(key.replace('.', '_').toUpperCase(Locale.ROOT))
                .filter(value -> !value.isBlank()))
        .orElse(providers.provider(() -> inOwnFile(key)))
        .map(String::strip);
  }

  static boolean runs(Test test, SourceSet sources) {
    return !Collections.disjoint(
        sources.getOutput().getClassesDirs().getFiles(), test.getTestClassesDirs().getFiles());
  }

  static Stream<SourceSet> sourceSetsOf(Project project) {
    return project.getExtensions().getByType(SourceSetContainer.class).stream();
  }

  /** Gradle must know what this file names, to count it among the task's inputs. */
  private @Nullable String inOwnFile(String key) throws IOException {
    Project project = test.getProject();
    File file =
        sourceSetsOf(project)
            .filter(sources -> runs(test, sources))
            .flatMap(sources -> sources.getResources().getSrcDirs().stream())
            .map(folder -> new File(folder, SettingsFile.OWN))
            .filter(File::isFile)
            .findFirst()
            .orElse(null);
    return file == null
        ? null
        : SettingsFile.parse(Files.readString(file.toPath())).getProperty(key);
  }
}
