package io.github.planassert.benchmarks.work;

import java.util.function.BiConsumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * One way to write a job.
 *
 * @param key equal for forms that are the same, which are measured once
 * @param body is given a session, and a folder to write in
 */
record Form(String key, BiConsumer<SparkSession, String> body) {
  static Form written(String sql) {
    return new Form("write " + sql, (spark, folder) -> save(spark.sql(sql), folder + "/out"));
  }

  static Form collected(String sql) {
    return new Form("collect " + sql, (spark, folder) -> spark.sql(sql).collectAsList());
  }

  static void save(Dataset<?> rows, String path) {
    rows.write().mode("overwrite").parquet(path);
  }

  /** This job, and then the other. */
  Form then(Form other) {
    return new Form(
        key + "; " + other.key,
        (spark, folder) -> {
          body.accept(spark, folder);
          other.body.accept(spark, folder + "/next");
        });
  }
}
