package io.github.planassert.maven;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Reads what a module's POM tells Surefire and Failsafe. */
final class Runners {
  private Runners() {}

  /** The text of a parameter wherever it has one, by the runner's name and execution. */
  static Map<String, String> configured(MavenProject project, String parameter) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (String runner : List.of("maven-surefire-plugin", "maven-failsafe-plugin")) {
      Plugin plugin = project.getPlugin("org.apache.maven.plugins:" + runner);
      if (plugin == null) {
        continue;
      }
      for (PluginExecution execution : plugin.getExecutions()) {
        Xpp3Dom element =
            execution.getConfiguration() instanceof Xpp3Dom all ? all.getChild(parameter) : null;
        if (element != null && element.getValue() != null && !element.getValue().isBlank()) {
          texts.put(runner + " (" + execution.getId() + ")", element.getValue().strip());
        }
      }
    }
    return texts;
  }
}
