package io.github.planassert.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** A guard on a package with no class fails at once, and so shows which setting is in force. */
class SettingsFileTest {
  private static final String OWN = "planassert.properties";
  private static final String OF_PLUGIN = "planassert-plugin/planassert.properties";
  private static final String JUNITS = "junit-platform.properties";
  private static final String AUTODETECTION = "junit.jupiter.extensions.autodetection.";

  @TempDir Path resources;

  @AfterEach
  void noLaterRunIsAffected() {
    assertThat(System.getProperties().stringPropertyNames())
        .noneMatch(name -> name.startsWith(AUTODETECTION));
  }

  @Test
  void eachSourceWinsOverTheOneBefore() throws IOException {
    assertThat(failures(Map.of())).isEmpty();
    write(OF_PLUGIN, "planassert.guard=com.plugin");
    assertGuards("com.plugin", Map.of());
    write(OWN, "planassert.sizes=");
    assertGuards("com.plugin", Map.of());
    write(OWN, "planassert.guard=com.own");
    assertGuards("com.own", Map.of());
    assertGuards("com.given", Map.of("planassert.guard", "com.given"));
    assertThat(failures(Map.of("planassert.guard", ""))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFplanassert.guard=com.größe\r\n",
        "# a comment\rplanassert.guard : com.größe  \r",
        "planassert.guard=\\\n  com.gr\\u00f6\\u00dfe"
      })
  void aFileReadsTheSameHoweverItWasSaved(String text) throws IOException {
    write(OWN, text);
    assertGuards("com.größe", Map.of());
  }

  @ParameterizedTest
  @ValueSource(strings = {"planassert.gaurd", "guard"})
  void anUnknownKeyFailsTheRun(String key) throws IOException {
    write(OWN, key + "=com.own");
    assertThatThrownBy(() -> failures(Map.of()))
        .hasStackTraceContaining("sets " + key + ", which planassert does not have");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"enabled=false", "enabled=true\n" + AUTODETECTION + "include=com.other.*"})
  void theUsersJUnitFileDoesNotKeepTheGuardOut(String line) throws IOException {
    write(OWN, "planassert.guard=com.own");
    write(JUNITS, AUTODETECTION + line);
    assertGuards("com.own", Map.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        AUTODETECTION + "enabled=false",
        AUTODETECTION + "include=com.other.*",
        AUTODETECTION + "exclude=*Extension",
        "junit.platform.execution.listeners.deactivate=*"
      })
  void aParameterThatWouldFailsTheRun(String parameter) throws IOException {
    write(OWN, "planassert.guard=com.own");
    String[] parts = parameter.split("=", 2);
    assertThatThrownBy(() -> failures(Map.of(parts[0], parts[1])))
        .hasStackTraceContaining(parameter + " keeps JUnit from loading the guard");
  }

  private void assertGuards(String name, Map<String, String> parameters) throws IOException {
    assertThat(failures(parameters))
        .singleElement()
        .asString()
        .contains("the package " + name + ".");
  }

  private List<String> failures(Map<String, String> parameters) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {resources.toUri().toURL()}, before)) {
      thread.setContextClassLoader(loader);
      SummaryGeneratingListener summary = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectClass(Plain.class))
                  .configurationParameters(parameters)
                  .build(),
              summary);
      return summary.getSummary().getFailures().stream()
          .map(failure -> failure.getException().toString())
          .toList();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(resources.resolve(name).getParent());
    Files.writeString(resources.resolve(name), text);
  }

  @Tag("fixture")
  static class Plain {
    @Test
    void runs() {
      assertThat(List.of()).isEmpty();
    }
  }
}
