package io.github.planassert.internal.spark.session;

import java.net.URLClassLoader;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * Lets local tasks use the code that the driver has just compiled. Spark caches generated classes
 * by the thread's class loader, and gives tasks a loader of their own even while that is empty.
 */
public final class SharedCodegen implements SparkPlugin, ExecutorPlugin {
  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return this;
  }

  @Override
  public void onTaskStart() {
    Thread task = Thread.currentThread();
    if (task.getContextClassLoader() instanceof URLClassLoader own
        && own.getURLs().length == 0
        && own.getParent() != null) {
      task.setContextClassLoader(own.getParent());
    }
  }
}
