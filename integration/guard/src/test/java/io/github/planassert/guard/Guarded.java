package io.github.planassert.guard;

import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.testing.Runs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Runs suites with the guard's files in a folder of their own. */
record Guarded(Path folder, String packages) {
  Runs run(String mode, Map<String, String> more, Class<?>... suites) {
    Map<String, String> parameters =
        new HashMap<>(
            Map.of(
                "planassert.guard",
                packages,
                "junit.jupiter.extensions.autodetection.enabled",
                "true",
                "planassert.baselines",
                mode,
                "planassert.baselineDir",
                folder.resolve("plans").toString(),
                "planassert.reportDir",
                folder.toString(),
                "planassert.runId",
                UUID.randomUUID().toString(),
                "planassert.compareTo",
                ""));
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
    return TextFiles.read(folder.resolve("report.md"));
  }
}
