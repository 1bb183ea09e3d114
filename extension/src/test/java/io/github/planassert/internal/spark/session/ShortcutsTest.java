package io.github.planassert.internal.spark.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.SparkLocal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is done for speed takes effect, and changes nothing else. */
@SparkLocal
class ShortcutsTest {
  @Test
  void theListOfClassesToPreloadFitsThisSpark() {
    List<String> planning = ClassPreloader.sparksNames(false);
    List<String> all = ClassPreloader.sparksNames(true);

    String reader = "org.apache.spark.shuffle.BlockStoreShuffleReader";

    assertThat(planning.contains("org.apache.spark.sql.catalyst.analysis.Analyzer")).isTrue();
    assertThat(planning.contains(reader)).isFalse();
    assertThat(all.contains(reader)).isTrue();
    assertThat(all.stream().filter(ClassPreloader::tryToLoad).count())
        .as("classes found; see benchmarks/record-classes")
        .isGreaterThan(all.size() * 3L / 4);
  }

  @Test
  void tasksShareTheDriversCompiledCode(SparkSession spark) {
    int driver = System.identityHashCode(Thread.currentThread().getContextClassLoader());

    assertThat(
            inATask(
                spark,
                unused ->
                    "" + System.identityHashCode(Thread.currentThread().getContextClassLoader())))
        .isEqualTo("" + driver);
  }

  @Test
  @SparkLocal(conf = "spark.app.name=a context that may keep a jar")
  void tasksStillSeeAddedJars(SparkSession spark, @TempDir Path folder) throws IOException {
    Path jar = folder.resolve("added.jar");
    try (JarOutputStream entries = new JarOutputStream(Files.newOutputStream(jar))) {
      entries.putNextEntry(new ZipEntry("added.txt"));
    }
    spark.sparkContext().addJar(jar.toString());

    assertThat(
            inATask(
                spark,
                unused ->
                    "" + Thread.currentThread().getContextClassLoader().getResource("added.txt")))
        .endsWith("added.jar!/added.txt");
  }

  @Test
  @SparkLocal(
      conf = "spark.plugins=io.github.planassert.internal.spark.session.ShortcutsTest$UsersPlugin")
  void aUsersPluginStillRuns(SparkSession spark) {
    assertThat(inATask(spark, unused -> UsersPlugin.TASK.get())).isEqualTo("started");
  }

  @Test
  void aFunctionThatCannotBeSentStillFailsBeforeAnyJob(SparkSession spark) {
    Object unsendable = new Object();
    Dataset<String> query =
        spark
            .range(1)
            .map((MapFunction<Long, String>) id -> unsendable.toString(), Encoders.STRING());

    assertThatThrownBy(query::collectAsList)
        .isInstanceOf(SparkException.class)
        .hasMessageStartingWith("Task not serializable");
  }

  private static String inATask(SparkSession spark, MapFunction<Long, String> function) {
    return spark.range(1).map(function, Encoders.STRING()).first();
  }

  public static final class UsersPlugin implements SparkPlugin, ExecutorPlugin {
    static final ThreadLocal<String> TASK = new ThreadLocal<>();

    @Override
    public DriverPlugin driverPlugin() {
      return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
      return this;
    }

    @Override
    public void onTaskStart() {
      TASK.set("started");
    }
  }
}
