package io.github.planassert.guard;

import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.testing.Runs;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Runs suites with the guard's files in a folder of their own. */
record Guarded(Path folder, String packages) {
  Runs run(String mode, Map<String, String> more, Class<?>... suites) {
    Map<String, String> parameters = Runs.keptIn(folder, mode);
    parameters.put("planassert.guard", packages);
    parameters.put("junit.jupiter.extensions.autodetection.enabled", "true");
    parameters.putAll(more);
    return Runs.of(parameters, suites);
  }

  /** The text of each baseline, by its method. */
  Map<String, String> baselines() {
    Map<String, String> texts = new TreeMap<>();
    TextFiles.list(folder.resolve("plans"), ".guard.plan")
        .forEach(
            (path, file) ->
                texts.put(path.replaceAll(".*/|\\.guard\\.plan", ""), TextFiles.read(file)));
    return texts;
  }

  String report() {
    return TextFiles.read(folder.resolve("report/report.md"));
  }
}
