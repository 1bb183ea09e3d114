package io.github.planassert.testing;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;

/** Has Spark's own listener write an event log of a block. */
public final class EventLog {
  private EventLog() {}

  /**
   * Takes Spark's settings for the log as keys and values in turn, without {@code spark.eventLog.}.
   */
  public static String of(SparkSession spark, Path folder, Runnable block, String... settings) {
    SparkContext context = spark.sparkContext();
    SparkConf conf =
        new SparkConf(false)
            .set("spark.eventLog.compress", "false")
            .set("spark.eventLog.rolling.enabled", "false");
    for (int i = 0; i < settings.length; i += 2) {
      conf.set("spark.eventLog." + settings[i], settings[i + 1]);
    }
    folder.toFile().mkdirs();
    SparkObject bus = SparkObject.of(context).get("listenerBus");
    bus.run("waitUntilEmpty");
    SparkObject listener =
        SparkObject.create(
            "org.apache.spark.scheduler.EventLoggingListener",
            "app-" + System.nanoTime(),
            Scala.none(),
            folder.toUri(),
            conf,
            new Configuration());
    listener.run("start");
    bus.run("addToEventLogQueue", listener);
    try {
      SparkObject.of(context).run("postEnvironmentUpdate");
      block.run();
      bus.run("waitUntilEmpty");
    } finally {
      bus.run("removeListener", listener);
      listener.run("stop");
    }
    return folder.toString();
  }
}
