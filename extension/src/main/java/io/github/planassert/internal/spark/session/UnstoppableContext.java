package io.github.planassert.internal.spark.session;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.files.Scratch;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A context that survives the {@code stop()} or {@code close()} at the end of a job under test. */
final class UnstoppableContext extends SparkContext {
  /** Just above the priority at which Spark stops its contexts and then deletes temporary files. */
  private static final int EXIT_PRIORITY = 51;

  private @Nullable Path folder;
  private @Nullable Object exitHook;

  private UnstoppableContext(SparkConf conf) {
    super(conf);
  }

  static UnstoppableContext start(Map<String, String> settings) {
    Path folder = Scratch.newFolder("context");
    UnstoppableContext context = new UnstoppableContext(LeanSettings.around(settings, folder));
    context.folder = folder;
    context.exitHook =
        hooks()
            .get(
                "addShutdownHook",
                EXIT_PRIORITY,
                Scala.block(
                    () -> {
                      context.stopForReal();
                      return scala.runtime.BoxedUnit.UNIT;
                    }))
            .value();
    return context;
  }

  @Override
  public void stop() {
    stop(0);
  }

  @Override
  public void stop(int exitCode) {
    // Spark's constructor stops a context that failed to start, and that must take effect.
    if (exitHook == null) {
      super.stop(exitCode);
    } else if (!SharedContext.isHeld()) {
      // A class without @SparkLocal is done with it. As after a real stop, its session is gone.
      SparkSession.clearDefaultSession();
      SparkSession.clearActiveSession();
    }
  }

  /**
   * Spark parses the class file of every closure in search of a {@code return}, several times in
   * each query. Its own lambdas have none, and their class files are among its largest.
   */
  @Override
  public <F> F clean(F closure, boolean checkSerializable) {
    boolean sparksOwn =
        closure instanceof Serializable
            && closure.getClass().isHidden()
            && closure.getClass().getName().startsWith("org.apache.spark.");
    return sparksOwn && (!checkSerializable || serializes(closure))
        ? closure
        : super.clean(closure, checkSerializable);
  }

  void shutDown() {
    hooks().run("removeShutdownHook", requireNonNull(exitHook));
    stopForReal();
  }

  private void stopForReal() {
    super.stop(0);
    Scratch.delete(requireNonNull(folder));
  }

  private static boolean serializes(Object closure) {
    try (ObjectOutputStream nowhere = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      nowhere.writeObject(closure);
      return true;
    } catch (IOException | RuntimeException forSparkToReport) {
      return false;
    }
  }

  private static SparkObject hooks() {
    return SparkObject.module("org.apache.spark.util.ShutdownHookManager");
  }
}
