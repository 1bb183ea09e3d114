package io.github.planassert.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** A parent POM gives the library and the guard to every module, also to one that has no Spark. */
@Isolated
class WithoutSparkTest {
  @Tag("fixture")
  static class Plain {
    @Test
    void run(TestInfo test) {
      assertThat(test.getDisplayName()).startsWith("run");
      assertThat(Plain.class.getResource("/org/apache/spark/SparkContext.class")).isNull();
    }
  }

  public static class Build implements Function<Path, List<String>> {
    @Override
    public List<String> apply(Path folder) {
      return new Guarded(folder).check(Guarded.suite(Plain.class));
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void itsTestsAreLeftAlone(@TempDir Path folder) throws Exception {
    List<URL> entries = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!new File(entry).getName().matches("(spark|scala|jackson|xbean|hadoop)-.*")) {
        entries.add(new File(entry).toURI().toURL());
      }
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader module =
        new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(module);
      Object build = module.loadClass(Build.class.getName()).getConstructor().newInstance();

      assertThat(((Function<Path, List<String>>) build).apply(folder)).isEmpty();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
