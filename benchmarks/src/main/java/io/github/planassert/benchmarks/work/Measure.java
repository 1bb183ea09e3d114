package io.github.planassert.benchmarks.work;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.planassert.Sizes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** Runs every form in plain Spark, and records the least CPU time that its tasks take. */
public final class Measure {
  static final String TIMES = "nanoseconds.json";
  static final String SNAPSHOT = "shop.json";

  private static final int ROUNDS = 3;

  private Measure() {}

  /** Takes the folder for the tables and the results. */
  public static void main(String[] arguments) throws IOException, TimeoutException {
    Path folder = Path.of(arguments[0]).toAbsolutePath();
    try (SparkSession spark = session(folder)) {
      AtomicLong cpu = new AtomicLong();
      spark
          .sparkContext()
          .addSparkListener(
              new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd end) {
                  if (end.taskMetrics() != null) {
                    cpu.addAndGet(end.taskMetrics().executorCpuTime());
                  }
                }
              });
      Shop.create(spark);
      CodePairs.register(spark);
      Sizes.export(spark, folder.resolve(SNAPSHOT).toString(), "*");
      Map<String, Form> forms = new LinkedHashMap<>();
      for (Pair pair : Pair.all()) {
        forms.put(pair.before().key(), pair.before());
        forms.put(pair.after().key(), pair.after());
      }
      Map<String, Long> least = new TreeMap<>();
      // In rounds, so that each form also runs once the JIT compiler has seen all the others.
      for (int round = 1; round <= ROUNDS; round++) {
        for (Form form : forms.values()) {
          spark.sparkContext().listenerBus().waitUntilEmpty();
          cpu.set(0);
          form.body().accept(spark, folder.resolve("written").toString());
          spark.catalog().clearCache();
          spark.sparkContext().listenerBus().waitUntilEmpty();
          least.merge(form.key(), cpu.get(), Math::min);
        }
        new ObjectMapper()
            .writerWithDefaultPrettyPrinter()
            .writeValue(folder.resolve(TIMES).toFile(), least);
        System.err.println("Round " + round + " of " + ROUNDS + " is measured.");
      }
    }
  }

  /**
   * It broadcasts the lookups and nothing else, as Spark would with tables a thousand times as
   * large.
   */
  private static SparkSession session(Path folder) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "ERROR")
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
        .config("spark.sql.shuffle.partitions", 8)
        .config("spark.sql.autoBroadcastJoinThreshold", "600KB")
        .config("spark.sql.adaptive.autoBroadcastJoinThreshold", -1)
        .config("spark.sql.codegen.cache.maxEntries", 5000)
        .getOrCreate();
  }
}
