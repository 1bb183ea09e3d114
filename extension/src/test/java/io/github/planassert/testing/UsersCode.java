package io.github.planassert.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.spark.sql.SparkSession;

/** Code that a test compiles, since the tests' own classes are never code under test. */
public final class UsersCode {
  private final Path folder;
  private final List<Path> classPath = new ArrayList<>();

  public UsersCode(Path folder) {
    this.folder = folder;
  }

  /** The class {@code com.acme.Job}, which {@link #runJob} calls. */
  public static UsersCode job(Path folder, String source) throws IOException {
    return new UsersCode(folder).compile(Files.writeString(folder.resolve("Job.java"), source));
  }

  public static Object runJob(String method, SparkSession spark, String argument)
      throws ReflectiveOperationException {
    return load("com.acme.Job")
        .getMethod(method, SparkSession.class, String.class)
        .invoke(null, spark, argument);
  }

  public static Class<?> load(String name) throws ClassNotFoundException {
    return Thread.currentThread().getContextClassLoader().loadClass(name);
  }

  /** Adds a folder with the classes of these sources. */
  public UsersCode compile(Path... sources) throws IOException {
    Path classes = Files.createTempDirectory(folder, "classes");
    String earlier = classPath.stream().map(entry -> File.pathSeparator + entry).collect(joining());
    String[] arguments =
        Stream.concat(
                Stream.of(
                    "-proc:none",
                    "-nowarn",
                    "-d",
                    classes.toString(),
                    "-cp",
                    System.getProperty("java.class.path") + earlier),
                Arrays.stream(sources).map(Path::toString))
            .toArray(String[]::new);
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    return add(classes);
  }

  public UsersCode add(Path classPathEntry) {
    classPath.add(classPathEntry);
    return this;
  }

  /** Runs tests that can see this code. */
  public Runs during(Callable<Runs> tests) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), own)) {
      Thread.currentThread().setContextClassLoader(loader);
      return tests.call();
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }
}
