package io.github.planassert.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Looks at the class path of a module's tests, and never changes it. */
public record TestClassPath(Collection<File> entries) {
  /** The resource of this name that a test would find. */
  public Optional<String> text(String name) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (File entry : entries) {
      urls.add(entry.toURI().toURL());
    }
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null);
        InputStream bytes = loader.getResourceAsStream(name)) {
      return bytes == null
          ? Optional.empty()
          : Optional.of(new String(bytes.readAllBytes(), UTF_8));
    }
  }
}
